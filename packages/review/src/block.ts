import { existsSync } from "node:fs";
import { basename, resolve } from "node:path";
import { loadedFrom, PLUGIN_ENTRY_FILE, type SkillTree } from "@skillberth/bundle";
import { advise, blank, decodeText, expected, next, SKILL_TYPES, usage } from "@skillberth/schema";
import {
  foldersInUse,
  openAccount,
  type PluginStanding,
  readFound,
  withoutLinkedOut,
} from "@skillberth/standing";
import {
  addBans,
  type BlacklistChange,
  type BlacklistEntry,
  fingerprintOf,
  type Identity,
  pluginLabel,
  removeBans,
} from "@skillberth/trust";
import { loadConfig, realPath, type Scope, type Workspace } from "@skillberth/workspace";
import { selectUnits } from "./pipeline/plugins.js";
import { withFetch } from "./pipeline/policy-fetch.js";
import { type Options, Sources } from "./pipeline/sources.js";
import { dropSettledRequests } from "./queue/requests.js";

type BanOptions = Options & {
  skills?: readonly string[];
  /** A source stands for its plugins too, and an installed plugin can be given by its name. */
  plugins?: boolean;
};

/** What to ban. `name`, `versions` and `source` narrow one another; each of the rest stands alone. */
export interface BanRequest
  extends Pick<
    BlacklistEntry,
    "name" | "versions" | "source" | "digest" | "file" | "key" | "reason"
  > {
  /** Any source, or the name of a skill that agents can reach: its bytes and their copies. */
  path?: string;
  /** A skill that has been read, and how much of it to ban. */
  shown?: {
    skill: Pick<Identity, "name" | "tree">;
    /** What may be fingerprinted, if that is not all of it. */
    shareable?: SkillTree;
    reach: "bytes" | "copies" | "name";
  };
}

type BanChange = Required<BlacklistChange>;

/** Adds bans to the scope's blacklist. */
export async function blockSkills(request: BanRequest, options: BanOptions): Promise<BanChange> {
  const reason = reasonOf(request);
  const { entries, warnings } = await entriesFor(request, options);
  const change = await ban(entries, reason, {
    ...options,
    namesAreReal: request.name === undefined,
  });
  return { ...change, warnings: [...warnings, ...change.warnings] };
}

/** The same for several skills that were read, with their copies. Without a tree, only the bytes. */
export async function blockRead(
  skills: AsyncIterable<{ name: string; digest: string; tree: SkillTree | null }>,
  request: Pick<BanRequest, "reason">,
  options: Options,
): Promise<BanChange> {
  const reason = reasonOf(request);
  const boilerplate = await templateTexts(options.workspace, options.scope);
  const entries: BlacklistEntry[] = [];
  for await (const { name, digest, tree } of skills) {
    entries.push(withCopies({ label: name, digest }, tree, boilerplate));
  }
  return ban(entries, reason, { ...options, namesAreReal: true });
}

function reasonOf({ reason }: Pick<BanRequest, "reason">): string {
  if (reason?.trim()) return reason.trim();
  const hint = advise`Say why, with ${next("repeat", { reason: blank("reason") })}.`;
  throw usage("reason-missing", "A ban needs a reason.", hint);
}

async function ban(
  entries: readonly BlacklistEntry[],
  reason: string,
  options: Options & { namesAreReal: boolean },
): Promise<BanChange> {
  const { workspace, scope, dryRun, namesAreReal } = options;
  const bans = entries.map((entry) => ({ ...entry, reason }));
  const change = await addBans(workspace, scope, bans, { dryRun, namesAreReal });
  await dropSettledRequests(options);
  return { warnings: [], ...change };
}

/** Widens a ban on some bytes to their lightly edited copies. */
function withCopies(
  bytes: BlacklistEntry,
  tree: SkillTree | null,
  boilerplate: string[],
): BlacklistEntry {
  // Plugins that only their entries tell apart would all be copies of one another.
  const isListedPlugin =
    bytes.label?.startsWith(pluginLabel("")) &&
    tree?.files.some(({ path }) => path === PLUGIN_ENTRY_FILE);
  if (!tree || isListedPlugin) return bytes;
  return { ...bytes, fingerprint: fingerprintOf(tree, boilerplate) };
}

/** Lifts the bans that the same request would have made. */
export async function unblockSkills(request: BanRequest, options: BanOptions): Promise<BanChange> {
  const { workspace, scope } = options;
  const { entries, warnings } = await entriesFor(request, options);
  const change = await removeBans(workspace, scope, entries, withFetch(options));
  return { ...change, warnings: [...warnings, ...(change.warnings ?? [])] };
}

async function entriesFor(
  { path, shown, name, versions, source, digest, file, key }: BanRequest,
  options: BanOptions,
): Promise<{ entries: BlacklistEntry[]; warnings: string[] }> {
  const typed: BlacklistEntry[] = [
    { name, versions, source },
    { digest },
    { file },
    { key },
  ].filter((entry) => Object.values(entry).some((value) => value !== undefined));
  const entries = shown ? [await entryForShown(shown, options), ...typed] : typed;
  if (path !== undefined) {
    const found = await bansFor(path, options);
    return { entries: [...found.entries, ...entries], warnings: found.warnings };
  }
  if (entries.length > 0) return { entries, warnings: [] };
  const hint = "Give a path, or a name, source, digest, file or key.";
  throw usage("nothing-named", "No skill was named.", hint);
}

async function entryForShown(
  { skill: { name, tree }, shareable = tree, reach }: NonNullable<BanRequest["shown"]>,
  { workspace, scope }: Options,
): Promise<BlacklistEntry> {
  if (reach === "name") return { name };
  const bytes = { label: name, digest: tree.digest };
  if (reach === "bytes") return bytes;
  return withCopies(bytes, shareable, await templateTexts(workspace, scope));
}

/**
 * For each skill of a source, the entry that bans its bytes and their lightly edited copies. A
 * skill that agents can reach may be given by its name. No policy is read, so a ban can be made
 * while another layer is out of reach.
 */
export async function bansFor(
  text: string,
  options: BanOptions,
): Promise<{ entries: BlacklistEntry[]; warnings: string[] }> {
  const { workspace, scope } = options;
  const boilerplate = await templateTexts(workspace, scope);
  const entryFor = (label: string, digest: string, tree: SkillTree): BlacklistEntry =>
    withCopies({ label, digest }, tree, boilerplate);
  const pluginEntryFor = (name: string, tree: SkillTree): BlacklistEntry =>
    entryFor(pluginLabel(name), tree.digest, tree);

  // Read as `audit` reads them: that no install would take a skill must not save it from a ban.
  const entries = (await placesNamed(text, options)).map((path) => {
    const tree = readFound(path, loadConfig(workspace, scope).limits);
    const { name } = loadedFrom(tree, basename(path, ".md"));
    return entryFor(name, tree.digest, withoutLinkedOut(path, tree));
  });
  const installed = entries.length > 0 ? [] : await pluginsNamed(text, options);
  for (const { name, found, fault } of installed) {
    if (!found) throw fault;
    entries.push(pluginEntryFor(name, found));
  }
  if (entries.length > 0) return { entries, warnings: [] };

  const sources = new Sources(options);
  try {
    const source = await sources.open(text);
    const found = options.plugins ? await source.plugins?.() : undefined;
    const { offers, plugins } = await selectUnits(
      text,
      source,
      found?.plugins ?? [],
      options.skills,
    );
    await source.prefetch(offers);
    await found?.prefetch?.(plugins);
    for (const offer of offers) {
      const { name, tree } = await offer.load();
      entries.push(entryFor(name, tree.digest, tree));
    }
    for (const plugin of plugins)
      entries.push(pluginEntryFor(plugin.name, (await plugin.load()).tree));
    const skipped = [...source.skipped, ...(found?.skipped ?? [])].map(
      ({ path, reason }) => `${path} was skipped: ${reason}.`,
    );
    return { entries, warnings: [...source.warnings, ...skipped] };
  } finally {
    await sources.close();
  }
}

/** The copies in agents' folders that are at this path, or failing such a path, of this name. */
async function placesNamed(
  text: string,
  { workspace, registry, skills }: BanOptions,
): Promise<string[]> {
  if (registry !== undefined || skills?.length) return [];
  const place = resolve(workspace.cwd, text);
  const isPath = existsSync(place);
  return (await foldersInUse(workspace))
    .map(({ path }) => path)
    .filter((path) =>
      isPath ? realPath(path) === realPath(place) : basename(path, ".md") === text,
    );
}

/** The installed plugins that are called `name`, `plugin:name` or `name@marketplace`. */
async function pluginsNamed(
  text: string,
  { workspace, registry, skills, plugins }: BanOptions,
): Promise<PluginStanding[]> {
  const isPath = existsSync(resolve(workspace.cwd, text));
  if (!plugins || isPath || registry !== undefined || skills?.length) return [];
  const account = await openAccount(workspace, { offline: true, dryRun: true });
  return account.plugins().filter(({ identity }) => identity.aliases?.includes(text));
}

/** What `create` writes into every new skill, which is no sign that one is a copy of another. */
export async function templateTexts(workspace: Workspace, scope: Scope): Promise<string[]> {
  const { planSkill } = await import("@skillberth/scaffold");
  const request = { name: "template-text", author: "nobody", scope };
  return SKILL_TYPES.flatMap((type) =>
    [false, true].flatMap((portable) => {
      try {
        const { files } = planSkill(workspace, { ...request, type, portable });
        return files.map(({ bytes }) => decodeText(bytes).text);
      } catch (error) {
        // A team's template that needs inputs. Its text then counts as the skill's own.
        expected(error);
        return [];
      }
    }),
  );
}
