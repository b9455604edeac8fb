import { posix } from "node:path";
import { type Finding, RULES, type Rule } from "@skillberth/vet";
import { version } from "../../package.json";
import { splitPlugins } from "../cli/plugin-lines.js";
import { plainText } from "./plain.js";
import type { VetRun, VettedSkill } from "./run.js";

const LEVELS = { block: "error", review: "warning", note: "note" };

/** SARIF 2.1.0. For local folders, locations are relative to where the command ran. */
export function toSarif({ skills, unread, warnings }: VetRun): object {
  const findings = skills.flatMap((skill) => skill.findings.map((finding) => ({ skill, finding })));
  const examples = [...new Map(findings.map(({ finding }) => [finding.rule, finding])).values()];
  const ids = examples.map(({ rule }) => rule);
  const notice = (level: string, text: string): object => ({ level, message: message(text) });
  const run = {
    tool: { driver: { name: "Skillberth", version, rules: examples.map(describeRule) } },
    invocations: [
      {
        executionSuccessful: unread.length === 0,
        toolExecutionNotifications: [
          ...unread.map(({ name, error }) => notice("error", `${name}: ${error.message}`)),
          ...warnings.map((warning) => notice("warning", warning)),
        ],
      },
    ],
    artifacts: artifactsOf(skills),
    results: findings.map(({ skill, finding }) => ({
      ruleId: finding.rule,
      ruleIndex: ids.indexOf(finding.rule),
      level: LEVELS[finding.severity],
      message: message(finding.message),
      locations: [
        {
          physicalLocation: {
            artifactLocation: { uri: uriOf(skill, finding.file) },
            region: { startLine: finding.line, snippet: { text: finding.excerpt } },
          },
        },
      ],
      partialFingerprints: { "skillberth/v1": finding.fingerprint },
      properties: skill.plugin ? { plugin: skill.plugin.name } : { skill: skill.name },
    })),
    properties: splitPlugins(
      skills.map(({ name, path, digest, trust, verdict, capabilities, plugin }) => ({
        name,
        path,
        digest,
        trust,
        verdict,
        capabilities,
        plugin,
      })),
    ),
  };
  return {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [run],
  };
}

function describeRule({ rule: id, severity, message }: Finding): object {
  const rule = Object.hasOwn(RULES, id) ? (RULES as Record<string, Rule>)[id] : undefined;
  return {
    id,
    shortDescription: { text: rule?.summary ?? message },
    fullDescription: { text: rule?.description ?? message },
    defaultConfiguration: { level: LEVELS[rule?.severity ?? severity] },
    properties: { tags: ["security", rule?.category ?? "Team rule"] },
  };
}

/** The files that were not analysed. The schema forbids listing one twice. */
function artifactsOf(skills: readonly VettedSkill[]): object[] {
  const artifacts = skills.flatMap((skill) =>
    skill.coverage
      .filter(({ state }) => state !== "analysed")
      .map(({ file, state, reason }) => ({
        location: { uri: uriOf(skill, file) },
        properties: { coverage: state, reason },
      })),
  );
  return [...new Map(artifacts.map((artifact) => [artifact.location.uri, artifact])).values()];
}

/** In a SARIF message, brackets make links and braces make placeholders. */
function message(text: string): { text: string } {
  return {
    text: plainText(text)
      .replace(/[\\[\]]/g, "\\$&")
      .replace(/[{}]/g, "$&$&"),
  };
}

function uriOf({ path }: VettedSkill, file: string): string {
  const whole = posix.join(path.replaceAll("\\", "/"), file);
  const encoded = whole.split("/").map(encodeURIComponent).join("/");
  if (/^[A-Za-z]:\//.test(whole)) return `file:///${encoded.replace("%3A", ":")}`;
  return whole.startsWith("/") ? `file://${encoded}` : encoded;
}
