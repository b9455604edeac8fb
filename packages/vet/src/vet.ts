import { type SkillTree, sha256 } from "@skillberth/bundle";
import { decodeText, isBinary } from "@skillberth/schema";
import { version } from "../package.json";
import { identify } from "./capabilities.js";
import type { Capability, Finding, TeamRule, VetReport } from "./report.js";
import { maskSecrets } from "./secrets.js";

export interface VetOptions {
  teamRules?: readonly TeamRule[];
}

const RULES = [
  ["reverse-shell", "block", /\/dev\/tcp\/.{0,200}0>&1/, "Hands a shell to another machine."],
  ["wide-delete", "block", /\brm -rf (?:\/|~)(?:\s|$)/, "Deletes a whole home folder or disk."],
  ["fetch-and-run", "review", /\bcurl .{0,200}\| *(?:ba)?sh\b/, "Runs what it downloads."],
  ["hook", "review", /^hooks:/, "Registers a hook."],
] as const;

/** Names the rules in force. A report may be reused for the same digest and the same id. */
export function ruleSetId({ teamRules = [] }: VetOptions = {}): string {
  return sha256(JSON.stringify([version, RULES, teamRules])).slice(0, 16);
}

/** Reads a skill and runs none of it. */
export async function vetTree(tree: SkillTree, _options: VetOptions = {}): Promise<VetReport> {
  const capabilities = new Map<string, Capability>();
  const findings: Finding[] = [];
  const coverage = tree.files.map(({ path: file, bytes }) => {
    if (isBinary(bytes)) return { file, state: "opaque" as const, reason: "binary data" };
    for (const [index, text] of decodeText(bytes)
      .text.split(/\r\n?|\n/)
      .entries()) {
      const place = { file, line: index + 1 };
      for (const [, value = ""] of text.matchAll(/\bcurl [^|]{0,200}?https?:\/\/([\w.-]+)/g)) {
        const host: Capability = { kind: "host", value, ...place };
        if (!capabilities.has(identify(host))) capabilities.set(identify(host), host);
      }
      for (const [rule, severity, pattern, message] of RULES) {
        if (!pattern.test(text)) continue;
        const [excerpt, fingerprint] = [maskSecrets(text).slice(0, 160), sha256(rule + text)];
        findings.push({ rule, severity, ...place, message, excerpt, fingerprint });
      }
    }
    return { file, state: "text-only" as const, reason: "matched as text" };
  });
  const blocks = findings.some(({ severity }) => severity === "block");
  const verdict = blocks ? "block" : findings.length > 0 ? "review" : "pass";
  const { digest } = tree;
  return { digest, verdict, capabilities: [...capabilities.values()], findings, coverage };
}
