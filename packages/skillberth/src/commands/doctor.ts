import { dirname } from "node:path";
import type { Overflow } from "@skillberth/discover";
import type { Checkup, Explanation, Library } from "@skillberth/library";
import { advise, listSome, next, wordHint } from "@skillberth/schema";
import type { Context, Outcome } from "../cli/command.js";
import { diagnosticLines } from "../cli/diagnostics.js";
import { lackLines } from "../cli/lack-lines.js";
import { summaryOf, warnOfSkipped, withLibrary, withShortPaths } from "../cli/library.js";
import { sightingLines, withoutSkill } from "../cli/sightings.js";
import { stateWord, trustWord } from "../cli/standing.js";
import { oneLine, plural, style, table } from "../cli/terminal.js";

const COSTLIEST_SHOWN = 3;
const NAMES_SHOWN = 8;

interface Input {
  name?: string;
  agent?: string[];
  needs?: boolean;
}

type Answer = Explanation["agents"][number];

/** `why <name>` is another spelling of `doctor <name>`. */
export function run({ name, agent, needs }: Input, context: Context): Promise<Outcome> {
  return withLibrary(context, (library) =>
    name === undefined
      ? checkAll(library, { agent, needs }, context)
      : explainOne(library, name, agent, context),
  );
}

async function checkAll(
  library: Library,
  { agent, needs }: Input,
  context: Context,
): Promise<Outcome> {
  const checkup = await library.doctor(agent, { needs });
  const { agents, broken, astray, skipped } = checkup;
  warnOfSkipped(context, skipped);
  const faulty = [...agents.flatMap(({ problems }) => problems), ...skipped].map(
    ({ path }) => path,
  );
  // The warnings are what the library had to work around, such as a corrupt database or lock.
  const overflows = agents.filter(({ overflow }) => overflow).length;
  const problems = new Set(faulty).size + overflows + broken.length + library.warnings.length;

  const brokenLines = broken.flatMap(({ diagnostics, dir }) =>
    diagnostics
      .filter(({ severity }) => severity === "error")
      .flatMap((fault) => diagnosticLines(fault, context.display(dir)).map((line) => `  ${line}`)),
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
      astray: astray.map(summaryOf),
      problems,
    },
    text: [
      ...agents.flatMap((one) => agentLines(one, context)),
      ...(broken.length > 0 ? [style.bold("Broken skills elsewhere"), ...brokenLines, ""] : []),
      problems === 0 ? "No problems found." : `${plural(problems, "problem")} found.`,
      ...astrayLines(astray, context),
      ...lackLines(checkup.lacks),
    ],
    problems: problems > 0,
  };
}

/** Agents see these well enough. Whether they should is for `audit` to fail on. */
function astrayLines(astray: Checkup["astray"], context: Context): string[] {
  const rows = astray.map(({ dir, state, trust, behind }) => [
    oneLine(context.display(dir)),
    stateWord(state),
    trustWord(trust),
    behind ? "behind its own skill" : "",
  ]);
  const title =
    "Apart from that, these are not what the lock or the policy wants (see `skillberth audit`):";
  return rows.length > 0 ? ["", title, ...table(rows, "  ")] : [];
}

function agentLines(one: Checkup["agents"][number], context: Context): string[] {
  const { agent, seen, tokens, problems, hidden, notes, overflow } = one;
  const costliest = seen
    .toSorted((left, right) => right.tokens - left.tokens)
    .slice(0, COSTLIEST_SHOWN)
    .map((skill) => `${oneLine(skill.name)} ${skill.tokens}`);
  return [
    `${style.bold(agent)} sees ${plural(seen.length, "skill")}; about ${plural(tokens, "token")} always loaded.`,
    ...(seen.length > COSTLIEST_SHOWN ? [style.dim(`  Costliest: ${costliest.join(", ")}`)] : []),
    ...(overflow ? overflowLines(overflow, context) : []),
    ...[...problems, ...hidden].flatMap((sighting) => sightingLines(sighting, context)),
    ...notes.map((note) => style.dim(`  ${note}`)),
    "",
  ];
}

function overflowLines(overflow: Overflow, context: Context): string[] {
  const { budget, undescribed, unlisted, disable, offSwitch } = overflow;
  const line = (names: readonly string[], words: (count: string) => string): string[] => {
    const shown = listSome(names, NAMES_SHOWN);
    return names.length > 0
      ? [`    ${words(plural(names.length, "skill"))}: ${oneLine(shown)}`]
      : [];
  };
  return [
    `  ${style.yellow("full")} Its listing of skills has room for ${budget}.`,
    ...line(unlisted, (count) => `The model is not told of ${count}`),
    ...line(undescribed, (count) => `The model gets no description of ${count}`),
    ...line(disable, (count) => `The rest fit without ${count}, the least used and longest`),
    `    ${style.dim(`${withShortPaths(context, offSwitch)} --json names them all.`)}`,
  ];
}

async function explainOne(
  library: Library,
  name: string,
  agent: Input["agent"],
  context: Context,
): Promise<Outcome> {
  const explanation = await library.why(name, agent);
  const { agents, copies, suggestion } = explanation;
  warnOfSkipped(context, explanation.skipped);
  const unknown = copies.length === 0 && agents.every(({ sightings }) => sightings.length === 0);
  const guess = suggestion ? ` Did you mean ${suggestion}?` : "";
  return {
    data: {
      ...explanation,
      agents: agents.map((one) => ({ ...one, sightings: one.sightings.map(withoutSkill) })),
    },
    text: [
      ...agents.flatMap((answer) => answerLines(answer, explanation, context)),
      ...copies.flatMap(({ path, standing }) =>
        standing
          ? `${oneLine(context.display(dirname(path)))}: ${stateWord(standing.state)}, ${trustWord(standing.trust)}.`
          : [],
      ),
      ...lackLines(explanation.lacks),
      ...(unknown ? [oneLine(`Nothing called "${name}" was found anywhere.${guess}`)] : []),
    ],
    problems: unknown,
  };
}

function answerLines(answer: Answer, { name, copies }: Explanation, context: Context): string[] {
  const { agent, sees, sightings, folders, notes } = answer;
  const unread = sees
    ? []
    : copies.filter(({ path }) => !sightings.some((one) => one.path === path));
  const searched = folders.map(({ path, scope, plugin, exists }) => [
    oneLine(context.display(path)),
    style.dim(
      oneLine(
        [plugin ? `plugin ${plugin}` : scope, ...(exists ? [] : ["does not exist"])].join(", "),
      ),
    ),
  ]);
  return [
    style.bold(oneLine(`${agent} ${sees ? "sees" : "does not see"} ${name}.`)),
    ...sightings.flatMap((sighting) => sightingLines(sighting, context)),
    ...unread.flatMap((copy) => sightingLines(elsewhere(copy, name, agent, context), context)),
    ...notes.map((note) => `  ${note}`),
    "  It searches, strongest first:",
    ...table(searched, "    "),
    "",
  ];
}

function elsewhere(
  { path, state, scope, own }: Explanation["copies"][number],
  name: string,
  agent: string,
  context: Context,
): Parameters<typeof sightingLines>[0] {
  if (state === "present") {
    const subject = own ? name : context.display(dirname(path));
    const install = next("install", { subject, agent, scope });
    return {
      path,
      status: "misplaced",
      reason: `It lies in a folder that ${agent} does not read.`,
      remedy: wordHint(advise`${install} puts it where it looks.`),
    };
  }
  if (state === "missing") {
    const remedy = wordHint(advise`${next("install-locked", { scope })} restores it.`);
    return { path, status: "misplaced", reason: "It is in the lock, and not on disk.", remedy };
  }
  const back = next(state === "archived" ? "unarchive" : "enable", { subject: name, scope });
  const remedy = wordHint(advise`${back} brings it back.`);
  return { path, status: "disabled", reason: `It has been ${state}.`, remedy };
}
