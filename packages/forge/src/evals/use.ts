// Whether a conversation used a skill. The guard's adapters say what each tool call asks for.
import { join } from "node:path";
import { ENTRY_FILE } from "@skillberth/bundle";
import { discoverSkills, findHarness, viewOf } from "@skillberth/discover";
import { usesOf } from "@skillberth/guard";
import { folderKey, folderNameFor } from "@skillberth/standing";
import { contains, portableRelative, realPath, type Workspace } from "@skillberth/workspace";
import { abridged } from "./abridge.js";
import type { HeadlessAgent, ToolCall } from "./agents/agent.js";
import type { Verdict } from "./case.js";

export interface Use {
  trigger: Verdict;
  /** The files of the skill that were read or run. */
  used: ReadonlySet<string>;
}

interface Watched {
  agent: HeadlessAgent;
  prompt: string;
  calls: readonly ToolCall[];
}

const MAX_REASON = 300;

/** `folders` are where the skill lies in the project. */
export async function useOf(
  name: string,
  folders: readonly string[],
  { agent, prompt, calls }: Watched,
  project: Workspace,
): Promise<Use> {
  const roots = folders.map((folder) => join(project.cwd, folder));
  const inSkill = (file: string): string[] =>
    roots.filter((root) => contains(root, file)).map((root) => portableRelative(root, file));
  const seen = calls.map((call) => {
    const { names, files } = usesOf(agent.id, call.tool, call.input, project);
    const paths = files.map(realPath).flatMap(inSkill);
    const asks = names.some((called) => isCalled(name, called)) || paths.includes(ENTRY_FILE);
    return { call, paths, asks };
  });
  const used = new Set(seen.flatMap(({ paths }) => paths));
  const use = (held: boolean, evidence: string): Use => ({ trigger: { held, evidence }, used });

  const loaded = seen.find(({ call, asks }) => (asks && !call.failed) || printsEntry(call, name));
  if (loaded) return use(true, `It was loaded with the tool ${loaded.call.tool}.`);
  if (agent.isTyped?.(prompt, name)) return use(true, "The prompt calls it by name.");
  const refused = seen.find(({ asks }) => asks);
  if (refused)
    return use(
      false,
      `The agent asked for it in vain: ${abridged(refused.call.output, MAX_REASON)}`,
    );
  return use(false, (await whyUnlisted(agent, roots, project)) ?? "The agent did not ask for it.");
}

function isCalled(name: string, called: string): boolean {
  return [name, folderNameFor(name)].map(folderKey).includes(folderKey(called.replace(/^\//, "")));
}

/** A command can read the file and then fail, and Codex does not say in which folder one ran. */
function printsEntry({ input, output }: ToolCall, name: string): boolean {
  const header = /---\r?\n(?:.*\n){0,20}?name: *["']?([^\s"']+)/.exec(output)?.[1];
  return (
    header !== undefined && isCalled(name, header) && JSON.stringify(input).includes(ENTRY_FILE)
  );
}

/** No description can trigger a skill that the model is never told of. */
async function whyUnlisted(
  { id }: HeadlessAgent,
  roots: readonly string[],
  project: Workspace,
): Promise<string | null> {
  const { sightings } = await viewOf(
    findHarness(id),
    project,
    discoverSkills(project, { everywhere: true }),
  );
  const sighting = sightings.find(({ path }) => roots.some((root) => contains(root, path)));
  if (!sighting || (sighting.status === "seen" && sighting.listed !== "nothing")) return null;
  return `${id} does not offer it to the model${sighting.reason ? `: ${sighting.reason}` : "."}`;
}
