import { dirname } from "node:path";
import type { Explanation } from "@skillberth/library";
import type { Context, Outcome } from "../cli/command.js";
import { warnOfSkipped, withLibrary } from "../cli/library.js";
import { sightingLines, withoutSkill } from "../cli/sightings.js";
import { oneLine, style, table } from "../cli/terminal.js";

type Answer = Explanation["agents"][number];

export function run(
  { name, agent }: { name: string; agent?: string[] },
  context: Context,
): Promise<Outcome> {
  return withLibrary(context, async (library) => {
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
        ...(unknown ? [oneLine(`Nothing called "${name}" was found anywhere.${guess}`)] : []),
      ],
      problems: unknown,
    };
  });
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
  const global = scope === "user" ? " -g" : "";
  if (state === "present") {
    const source = own ? name : `"${context.display(dirname(path))}"`;
    const remedy = `\`skillberth install ${source} -a ${agent}${global}\` puts it where it looks.`;
    return {
      path,
      status: "misplaced",
      reason: `It lies in a folder that ${agent} does not read.`,
      remedy,
    };
  }
  const remedy = `\`skillberth ${state === "archived" ? "restore" : "enable"} ${name}${global}\` brings it back.`;
  return { path, status: "disabled", reason: `It has been ${state}.`, remedy };
}
