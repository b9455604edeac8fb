import { messageOf, SkillberthError } from "@skillberth/schema";
import type { RE2JS } from "re2js";
import type { TeamRule } from "./report.js";
import { RULES } from "./rules.js";
import type { Scan } from "./scan/scan.js";

export type TeamMatcher = (scan: Scan) => void;

/** RE2 never backtracks, but finding many matches can still mean many passes. */
const MAX_MATCHES = 100;

const compiled = new WeakMap<readonly TeamRule[], TeamMatcher>();

/** Throws on a rule that cannot be used, since skipping it would pass what it was meant to stop. */
export async function compileTeamRules(rules: readonly TeamRule[]): Promise<TeamMatcher> {
  if (rules.length === 0) return () => {};
  const known = compiled.get(rules);
  if (known) return known;

  const { RE2JS } = await import("re2js");
  const patterns = rules.map((rule): [TeamRule, RE2JS] => {
    try {
      if (Object.hasOwn(RULES, rule.id)) throw new Error("a built-in rule has that id");
      return [rule, RE2JS.compile(rule.pattern, RE2JS.MULTILINE)];
    } catch (cause) {
      throw new SkillberthError({
        kind: "unsafe",
        code: "team-rule-invalid",
        message: `The policy's rule "${rule.id}" cannot be used: ${messageOf(cause)}.`,
        hint: "Give it an id of its own and a pattern in RE2 syntax, which has no lookahead or backreferences.",
        cause,
      });
    }
  });

  const matcher: TeamMatcher = (scan) => {
    for (const [{ id: rule, severity, message }, pattern] of patterns) {
      const matches = pattern.matcher(scan.text);
      for (let count = 1; count <= MAX_MATCHES && matches.find(); count++) {
        // The last takes in all the rest, so that accepting the finding cannot cover a later one.
        const to = count === MAX_MATCHES ? scan.text.length : matches.end();
        scan.record({ rule, severity, message }, { from: matches.start(), to });
      }
    }
  };
  compiled.set(rules, matcher);
  return matcher;
}
