import type { Mismatch, PublisherSignature, SkillTree } from "@skillberth/bundle";
import type { Collector } from "./collector.js";
import type { RuleId } from "./rules.js";

export type CheckedSignature = Omit<PublisherSignature, "chain">;

const MESSAGES: Record<Mismatch["change"], string> = {
  changed: "Has changed since its publisher signed it.",
  "line-endings": "Has other line endings than its publisher signed, as after a checkout by git.",
  missing: "Was signed by its publisher, and is missing.",
  added: "Is not among the files that its publisher signed.",
};

/** Whoever signed: what a signature is worth is for the policy to say. */
export function flagSignatures(
  collector: Collector,
  tree: SkillTree,
  signatures: readonly CheckedSignature[],
): void {
  if (signatures.length === 0) return;
  const hashes = new Map(tree.files.map(({ path, sha256 }) => [path, `sha256:${sha256}`]));
  const flag = (rule: RuleId, file: string, message?: string): void =>
    collector.flag(rule, { file, line: 1 }, hashes.get(file) ?? file, message);

  for (const { file, fault, mismatches, unsigned } of signatures) {
    if (fault) flag("signature-damaged", file, `Cannot be checked: ${fault}.`);
    for (const one of mismatches) flag("signature-mismatch", one.file, MESSAGES[one.change]);
    for (const path of unsigned) flag("signature-gap", path);
  }
}
