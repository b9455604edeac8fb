import { entryFileOf, type SkillFile, type SkillTree, sha256 } from "@skillberth/bundle";
import { decodeText } from "@skillberth/schema";
import { version } from "../package.json";
import { Collector } from "./collector.js";
import { isLocal } from "./flow/hosts.js";
import { baseName } from "./flow/paths.js";
import { loadParser, type Parse } from "./grammars.js";
import { type PluginReader, pluginReaderFor } from "./plugin/reader.js";
import type { FileCoverage, TeamRule, Verdict, VetReport } from "./report.js";
import { RULES } from "./rules.js";
import { VettedFile } from "./scan/file.js";
import { read } from "./scan/read.js";
import type { Language } from "./scan/regions.js";
import { Scan } from "./scan/scan.js";
import { flagSignatures } from "./signature.js";
import { readConfig } from "./skill/configs.js";
import { flagDisputedKeys, readMarkdownHeader } from "./skill/header.js";
import { type BinaryKind, contentOf } from "./skill/kinds.js";
import { compileTeamRules, type TeamMatcher } from "./team-rules.js";

export interface VetOptions {
  teamRules?: readonly TeamRule[];
}

interface Vetting {
  collector: Collector;
  parse: Parse;
  matchTeamRules: TeamMatcher;
  files: readonly SkillFile[];
  entry: SkillFile | undefined;
  readPluginFile: PluginReader;
  claimsOffline: boolean;
}

const PARSED_AS: Partial<Record<Language, string>> = {
  markdown: "Markdown",
  shell: "shell",
  python: "Python",
  javascript: "JavaScript",
};

/** Names the rules in force. A report may be reused for the same digest and the same id. */
export function ruleSetId({ teamRules = [] }: VetOptions = {}): string {
  return sha256(JSON.stringify([version, RULES, teamRules])).slice(0, 16);
}

/**
 * Reads every file of a skill and runs none. The report depends only on what the digest covers,
 * paths and bytes, so modes and omitted files play no part.
 */
export async function vetTree(
  tree: SkillTree,
  { teamRules = [] }: VetOptions = {},
): Promise<VetReport> {
  const collector = new Collector();
  const vetting: Vetting = {
    collector,
    parse: await loadParser(),
    matchTeamRules: await compileTeamRules(teamRules),
    files: tree.files,
    entry: entryFileOf(tree),
    readPluginFile: pluginReaderFor(tree),
    claimsOffline: false,
  };

  // The entry file goes first, so that a capability points to it when it can.
  const files = tree.files.toSorted(
    (left, right) => Number(right === vetting.entry) - Number(left === vetting.entry),
  );
  const binaries = new Map<SkillFile, BinaryKind>();
  const coverage = files.map((file): FileCoverage => {
    const content = contentOf(file.path, file.bytes);
    if (content.disguised)
      collector.flag("disguised-file", { file: file.path, line: 1 }, `sha256:${file.sha256}`);
    if ("text" in content) return vetText(vetting, file, content.text, content.language);
    binaries.set(file, content.binary);
    return { file: file.path, state: "opaque", reason: content.binary.description };
  });
  for (const [file, kind] of binaries) flagBinary(collector, file, kind);
  flagSignatures(collector, tree);

  const capabilities = collector.capabilities();
  const contacted = capabilities.find(
    ({ kind, value, file }) => kind === "host" && !isLocal(value) && !file.endsWith(".md"),
  );
  if (vetting.claimsOffline && contacted) {
    collector.flag(
      "undeclared-capability",
      { file: contacted.file, line: contacted.line },
      contacted.value,
    );
  }
  const findings = collector.findings();
  const worst = findings[0]?.severity ?? "note";
  const verdict: Verdict = worst === "note" ? "pass" : worst;
  return { digest: tree.digest, verdict, capabilities, findings, coverage };
}

function vetText(
  vetting: Vetting,
  source: SkillFile,
  text: string,
  language: Language,
): FileCoverage {
  const { path } = source;
  const file = new VettedFile(path, text, vetting.collector, vetting.parse, (name) =>
    vetting.files
      .filter((other) => other !== source && other.bytes.includes(name))
      .map(({ bytes }) => decodeText(bytes).text),
  );
  const scan = new Scan(file, text, language);
  const isEntry = source === vetting.entry;
  if ((isEntry || language === "markdown") && readMarkdownHeader(scan, isEntry))
    vetting.claimsOffline = true;
  if (isEntry || baseName(path) === "SKILL.md") flagDisputedKeys(scan, source.bytes);
  const isConfig = vetting.readPluginFile(scan) || readConfig(scan);
  read(scan, vetting.matchTeamRules);

  if (file.gap) {
    vetting.collector.flag(
      "unread-executable",
      { file: path, line: 1 },
      `sha256:${source.sha256}`,
      `Was not read in full: ${file.gap}.`,
    );
    return { file: path, state: "partial", reason: file.gap };
  }
  const name = isConfig ? "configuration" : PARSED_AS[language];
  if (!name)
    return { file: path, state: "text-only", reason: "no parser for its format; matched as text" };
  if (file.fellBack && language !== "markdown") {
    return {
      file: path,
      state: "text-only",
      reason: `does not parse cleanly as ${name}; matched as text`,
    };
  }
  return { file: path, state: "analysed", reason: `read as ${name}` };
}

function flagBinary(
  collector: Collector,
  { path, sha256 }: SkillFile,
  { description, holds }: BinaryKind,
): void {
  const isRun = collector.ran.has(baseName(path));
  if (holds === "data" && !isRun) return;
  const rule = holds === "files" && !isRun ? "unread-archive" : "unread-executable";
  const message = `Is ${description}${isRun ? " that a command runs" : ""}, and was not read.`;
  collector.flag(rule, { file: path, line: 1 }, `sha256:${sha256}`, message);
}
