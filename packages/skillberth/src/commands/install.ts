import {
  type InstallOptions,
  listSource,
  type Plan,
  planInstall,
  planRestore,
} from "@skillberth/install";
import { carryOut, optionsFrom, type PlanFlags, reviewerFor } from "../cli/carry-out.js";
import { chooseAgents, chooseSkills } from "../cli/choosers.js";
import type { Context, Outcome } from "../cli/command.js";
import { misuse } from "../cli/misuse.js";
import { isConversation } from "../cli/prompts.js";
import { oneLine, plural, style, table } from "../cli/terminal.js";

interface Input extends PlanFlags {
  source?: string;
  agent?: string[];
  skill?: string[];
  list?: boolean;
  all?: boolean;
  copy?: boolean;
  link?: boolean;
  as?: string;
  selfContained?: boolean;
  frozen?: boolean;
  dir?: string;
  set?: string[];
}

export function run(typed: Input, context: Context): Promise<Outcome> {
  const input = withSourceFound(typed);
  const { source } = input;
  if (source === undefined) return restore(input, context);
  if (input.set) throw misuse("--set names its own sources, and takes no other.", "Drop one.");
  if (input.frozen)
    throw misuse("--frozen restores the lock, and takes no source.", "Drop one of them.");
  if (input.copy && input.link)
    throw misuse("--copy and --link exclude each other.", "Drop one of them.");
  if (input.list) return list(source, input, context);

  const asks = isConversation(context);
  const review = reviewerFor(input, context, "install");
  const takeAll = async (): Promise<string[]> => ["*"];
  const options: InstallOptions = {
    ...optionsFrom(input, context),
    skills: input.skill,
    choose: context.yes || input.all ? takeAll : asks ? chooseSkills : undefined,
    chooseAgents: asks ? (offered) => chooseAgents(offered, context) : undefined,
    review,
    agents: input.agent ?? (input.all && input.dir === undefined ? ["*"] : []),
    folder: input.dir && context.resolve(input.dir),
    mode: input.link ? "link" : input.copy ? "copy" : undefined,
    alias: input.as,
    follow: input.all || input.skill?.includes("*"),
    selfContained: input.selfContained,
  };
  // Someone at a terminal gets to read what they are about to vouch for.
  const question = ({ changes }: Plan): string | null => {
    const count = changes.filter(({ content }) => content?.approves).length;
    return context.interactive && input.approve && count > 0
      ? `Approve and install ${plural(count, "skill")}?`
      : null;
  };
  return carryOut(context, () => planInstall(source, options), {
    question,
    consulted: Boolean(review),
  });
}

/** `-a` and `-s` take every word after them. No agent or installed skill is spelled like a source. */
function withSourceFound(input: Input): Input {
  if (input.source !== undefined) return input;
  for (const key of ["agent", "skill"] as const) {
    const words = input[key] ?? [];
    const source = words.at(-1) ?? "";
    if (words.length > 1 && /[/\\:]|^\.+$|\.(zip|skill|tar|t?gz)$/i.test(source)) {
      return { ...input, source, [key]: words.slice(0, -1) };
    }
  }
  return input;
}

function restore(input: Input, context: Context): Promise<Outcome> {
  const { agent, dir, set, list, all, copy, link, as, selfContained } = input;
  if (set && (input.frozen || input.skill)) {
    throw misuse("--set takes all of a set, and may change the lock.", "Drop --frozen and -s.");
  }
  const flags = {
    ...(!set && { agent, dir }),
    list,
    all,
    copy,
    link,
    as,
    "self-contained": selfContained,
  };
  const stray = Object.entries(flags).find(([, value]) => value !== undefined);
  if (stray) {
    throw misuse(
      `--${stray[0]} needs a source; without one, install restores exactly what the lock records.`,
      list && input.registry
        ? "`skillberth search '*' --registry <registry>` lists a registry's skills."
        : "Name the source before -a and -s, which take every word that follows them.",
    );
  }
  const options = {
    ...optionsFrom(input, context),
    skills: input.skill,
    frozen: input.frozen,
    sets: set,
    agents: agent,
    folder: dir && context.resolve(dir),
    // A plain restore chooses nothing, so it has nothing to put to anyone.
    review: set && reviewerFor(input, context, "install"),
  };
  return carryOut(context, () => planRestore(options), {
    nothing: "The lock records no skills.",
    consulted: Boolean(options.review),
  });
}

async function list(source: string, input: Input, context: Context): Promise<Outcome> {
  const data = await listSource(source, { ...optionsFrom(input, context), skills: input.skill });
  for (const warning of data.warnings) context.warn(warning);
  const names = data.skills.map(({ name }) => name);
  const isShared = (name: string): boolean => names.indexOf(name) !== names.lastIndexOf(name);
  const rows = data.skills.map(({ name, path, version, description }) => [
    style.bold(oneLine(name, 40)),
    oneLine(version ?? "", 16),
    (isShared(name) ? `(${oneLine(path)}) ` : "") + oneLine(description ?? "", 80),
  ]);
  if (data.remote.length === 0) return { data, text: table(rows) };

  const plugins = data.remote.map(({ name, remote, description }) => [
    style.bold(oneLine(name, 40)),
    oneLine(remote?.source?.replace(/#[\da-f]{40}/, (hash) => hash.slice(0, 8)) ?? "", 70),
    oneLine(remote?.problem ?? description ?? "", 100),
  ]);
  const heading = `${plural(plugins.length, "plugin")} in other sources. -s <plugin> fetches one:`;
  return {
    data,
    text: [...table(rows), ...(rows.length > 0 ? [""] : []), heading, ...table(plugins)],
  };
}
