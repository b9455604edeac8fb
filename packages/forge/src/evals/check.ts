// The assertions that code can decide, while the scratch project still stands.
import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { runInNewContext } from "node:vm";
import { decodeText } from "@skillberth/schema";
import { type Assertion, compilePattern, type Verdict } from "./case.js";
import type { Use } from "./use.js";

export interface Observed extends Use {
  project: string;
  answer: string;
}

const MAX_EXCERPT = 120;
const MAX_MATCH_MS = 2000;

/** Null for prose. */
export function check(assertion: Assertion, seen: Observed): Verdict | null {
  switch (assertion.kind) {
    case "prose":
      return null;
    case "trigger":
      return { ...seen.trigger, held: seen.trigger.held === assertion.wanted };
    case "use": {
      const held = seen.used.has(assertion.path);
      return { held, evidence: `${held ? "A" : "No"} tool call names it.` };
    }
    case "file": {
      const exists = existsSync(join(seen.project, assertion.file));
      return { held: exists === assertion.wanted, evidence: `It is ${exists ? "" : "not "}there.` };
    }
    default:
      return checkText(assertion, seen);
  }
}

function checkText(
  { kind, wanted, sought, file }: Extract<Assertion, { sought: string }>,
  { project, answer }: Observed,
): Verdict {
  const text = file === null ? answer : textAt(join(project, file));
  if (text === null) return { held: false, evidence: `There is no file ${file}.` };
  try {
    const found =
      kind === "pattern" ? firstMatch(sought, text) : text.includes(sought) ? sought : undefined;
    const evidence = found === undefined ? "Not found." : `Found: ${found.slice(0, MAX_EXCERPT)}`;
    return { held: (found !== undefined) === wanted, evidence };
  } catch {
    return { held: false, evidence: "The pattern takes too long on this text." };
  }
}

function textAt(path: string): string | null {
  if (!existsSync(path) || !statSync(path).isFile()) return null;
  return decodeText(readFileSync(path)).text.replaceAll("\r\n", "\n");
}

/** Under a time limit: a pattern that backtracks for ever could not even be interrupted. */
function firstMatch(pattern: string, text: string): string | undefined {
  const given = { pattern: compilePattern(pattern), text };
  return runInNewContext("pattern.exec(text)?.[0]", given, { timeout: MAX_MATCH_MS });
}
