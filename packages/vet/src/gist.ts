import type { Finding } from "./report.js";

const FOLDED = / \(\d+ more in this file\)$/;

/** What a finding says, wherever and however often. Findings with one gist are read together. */
export function gistOf({ severity, rule, message }: Finding): string {
  return `${severity} ${rule} ${message.replace(FOLDED, "")}`;
}

/** The end of its message that counts the further places which it stands for, if any. */
export function foldedInto({ message }: Finding): string {
  return FOLDED.exec(message)?.[0] ?? "";
}
