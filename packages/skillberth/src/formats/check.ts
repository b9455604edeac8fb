// What a checking command found, in the terms that SARIF and GitHub's annotations share.

export type Level = "error" | "warning" | "note";

export interface CheckRule {
  id: string;
  level: Level;
  /** One sentence. */
  summary: string;
  /** What raises it. Markdown, as is `remedy`. */
  description: string;
  /** What to do about it. */
  remedy: string;
  tags: string[];
}

export interface CheckResult {
  rule: CheckRule;
  level: Level;
  message: string;
  /** Relative to the working folder, or absolute. */
  file: string;
  line: number;
  column?: number;
  snippet?: string;
  /** What it is recognised by after its line has moved. */
  fingerprint?: string;
  /** Who set it aside, and why. */
  suppressions?: string[];
  properties?: object;
}

export interface Check {
  results: CheckResult[];
  /** What concerns no one file. An error among these means that the check is not complete. */
  notices: { level: Level; message: string }[];
  /** Files of which there is more to say than results, each listed once. SARIF only. */
  files?: { file: string; properties: object }[];
  /** SARIF only. */
  properties?: object;
}

/** GitHub reads no suppressions, and would fail a pull request on the level that was found. */
export function levelOf({ level, suppressions = [] }: CheckResult): Level {
  return suppressions.length > 0 ? "note" : level;
}

export function messageOf({ message, suppressions = [] }: CheckResult): string {
  return [message, ...suppressions].join(" ");
}
