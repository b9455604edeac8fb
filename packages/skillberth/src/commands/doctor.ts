import type { Checkup } from "@skillberth/library";
import type { Context, Outcome } from "../cli/command.js";
import { diagnosticLines } from "../cli/diagnostics.js";
import { summaryOf, warnOfSkipped, withLibrary } from "../cli/library.js";
import { sightingLines, withoutSkill } from "../cli/sightings.js";
import { oneLine, plural, style } from "../cli/terminal.js";

const COSTLIEST_SHOWN = 3;

export function run({ agent }: { agent?: string[] }, context: Context): Promise<Outcome> {
  return withLibrary(context, async (library) => {
    const checkup = await library.doctor(agent);
    const { agents, broken, skipped } = checkup;
    warnOfSkipped(context, skipped);
    const faulty = [...agents.flatMap(({ problems }) => problems), ...skipped].map(
      ({ path }) => path,
    );
    // The warnings are what the library had to work around, such as a corrupt database or lock.
    const problems = new Set(faulty).size + broken.length + library.warnings.length;

    const brokenLines = broken.flatMap(({ diagnostics, dir }) =>
      diagnostics
        .filter(({ severity }) => severity === "error")
        .flatMap((fault) =>
          diagnosticLines(fault, context.display(dir)).map((line) => `  ${line}`),
        ),
    );
    return {
      data: {
        ...checkup,
        agents: agents.map((one) => ({
          ...one,
          seen: one.seen.map(withoutSkill),
          problems: one.problems.map(withoutSkill),
          hidden: one.hidden.map(withoutSkill),
        })),
        broken: broken.map(summaryOf),
        problems,
      },
      text: [
        ...agents.flatMap((one) => agentLines(one, context)),
        ...(broken.length > 0 ? [style.bold("Broken skills elsewhere"), ...brokenLines, ""] : []),
        problems === 0 ? "No problems found." : `${plural(problems, "problem")} found.`,
      ],
      problems: problems > 0,
    };
  });
}

function agentLines(one: Checkup["agents"][number], context: Context): string[] {
  const { agent, seen, tokens, problems, hidden, notes } = one;
  const costliest = seen
    .toSorted((left, right) => right.tokens - left.tokens)
    .slice(0, COSTLIEST_SHOWN)
    .map((skill) => `${oneLine(skill.name)} ${skill.tokens}`);
  return [
    `${style.bold(agent)} sees ${plural(seen.length, "skill")}; about ${plural(tokens, "token")} always loaded.`,
    ...(seen.length > COSTLIEST_SHOWN ? [style.dim(`  Costliest: ${costliest.join(", ")}`)] : []),
    ...[...problems, ...hidden].flatMap((sighting) => sightingLines(sighting, context)),
    ...notes.map((note) => style.dim(`  ${note}`)),
    "",
  ];
}
