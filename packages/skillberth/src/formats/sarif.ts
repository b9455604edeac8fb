import { version } from "../../package.json";
import { type Check, type CheckResult, type CheckRule, levelOf, messageOf } from "./check.js";
import { jsonText, plainText } from "./plain.js";

/** SARIF 2.1.0, with all that GitHub's code scanning asks of a rule. */
export function toSarif({ results, notices, files = [], properties }: Check): string {
  const rules = [...new Map(results.map(({ rule }) => [rule.id, rule])).values()];
  const ids = rules.map(({ id }) => id);
  // Either every result of a run has the key, or none.
  const isAnySuppressed = results.some(({ suppressions }) => suppressions?.length);
  const run = {
    tool: { driver: { name: "Skillberth", version, rules: rules.map(describeRule) } },
    invocations: [
      {
        executionSuccessful: notices.every(({ level }) => level !== "error"),
        toolExecutionNotifications: notices.map(({ level, message }) => ({
          level,
          message: inert(message),
        })),
      },
    ],
    artifacts: files.map(({ file, properties }) => ({
      location: { uri: uriOf(file) },
      properties,
    })),
    results: results.map((result) => ({
      ruleId: result.rule.id,
      ruleIndex: ids.indexOf(result.rule.id),
      level: levelOf(result),
      message: inert(messageOf(result)),
      locations: [locationOf(result)],
      partialFingerprints: result.fingerprint && { "skillberth/v1": result.fingerprint },
      suppressions: isAnySuppressed ? (result.suppressions ?? []).map(suppression) : undefined,
      properties: result.properties,
    })),
    properties,
  };
  const $schema = "https://json.schemastore.org/sarif-2.1.0.json";
  return jsonText({ $schema, version: "2.1.0", runs: [run] });
}

function describeRule({ id, level, summary, description, remedy, tags }: CheckRule): object {
  const help = `${description}\n\n${remedy}`;
  return {
    id,
    shortDescription: { text: summary },
    fullDescription: { text: description },
    help: { text: help, markdown: help },
    defaultConfiguration: { level },
    properties: { tags },
  };
}

function locationOf({ file, line, column, snippet }: CheckResult): object {
  const text = snippet === undefined ? undefined : { text: snippet };
  const region = { startLine: line, startColumn: column, snippet: text };
  return { physicalLocation: { artifactLocation: { uri: uriOf(file) }, region } };
}

function suppression(justification: string): object {
  return { kind: "external", status: "accepted", justification: plainText(justification) };
}

/** In a SARIF message, brackets make links and braces make placeholders. */
function inert(text: string): { text: string } {
  return {
    text: plainText(text)
      .replace(/[\\[\]]/g, "\\$&")
      .replace(/[{}]/g, "$&$&"),
  };
}

function uriOf(file: string): string {
  const path = file.replaceAll("\\", "/");
  const encoded = path.split("/").map(encodeURIComponent).join("/");
  if (/^[A-Za-z]:\//.test(path)) return `file:///${encoded.replace("%3A", ":")}`;
  return path.startsWith("/") ? `file://${encoded}` : encoded;
}
