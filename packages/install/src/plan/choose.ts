// Which of a source's skills an install is about, and what is said of the others.
import {
  byFolder,
  labelOf,
  listNames,
  lookLikeBuilds,
  meantAmong,
  noSkills,
  type Offer,
  type OpenedSource,
  type Published,
  publishedAmong,
  type RemotePlugin,
  selectOffers,
  type Withheld,
  withNamed,
} from "@skillberth/review";
import { advise, blank, next, unsafe, usage } from "@skillberth/schema";
import type { Presence, PresenceOf } from "./presence.js";

export interface OfferedSkill extends Pick<Offer, "name" | "version" | "description"> {
  /** Within the source; "" for a plugin of another source. */
  path: string;
  /** Given to `choose`: the word that picks it, where its name would mean others too. */
  choice?: string;
  /** Set when this is a plugin of another source, whose skills are fetched once it is chosen. */
  remote?: Pick<RemotePlugin<unknown>, "source" | "problem">;
  /** Set when "all" leaves it out. */
  withheld?: Withheld;
  /** Given to `choose`: the source's plugins that it is a skill of. */
  plugins?: string[];
  /** Given to `choose`. */
  presence?: Presence;
}

export interface Choice {
  /** Names or paths within the source, or its plugins' names; `*` is all that it publishes. */
  skills?: readonly string[];
  /** Picks among a source's several skills when `skills` is empty. Without it that is an error. */
  choose?(offered: OfferedSkill[]): Promise<string[]>;
}

export interface SourceListing {
  skills: OfferedSkill[];
  /** What is in the source and not published. */
  withheld: OfferedSkill[];
  /** The plugins that its marketplace lists in other sources. */
  remote: OfferedSkill[];
  warnings: string[];
}

const WHY_WITHHELD: Record<Withheld, string> = {
  internal: "marked internal",
  borrowed: "only installed in the source, for its own use",
};

export async function chooseOffers(
  text: string,
  opened: OpenedSource,
  { skills = [], choose }: Choice,
  presenceOf?: PresenceOf,
): Promise<{ source: OpenedSource; offers: Offer[]; notes: string[] }> {
  const typed = [...opened.preselected, ...skills];
  const contents = typed.length === 0 || typed.includes("*") ? await contentsOf(opened) : null;
  const wanted =
    contents && typed.length === 0 ? await ask(text, opened, contents, choose, presenceOf) : typed;

  const names = wanted.filter((name) => name !== "*");
  const source = await withNamed({ ...opened, preselected: [] }, names);
  const named = names.length > 0 ? await namedOffers(text, source, names) : [];
  if (!contents || names.length === wanted.length) return { source, offers: named, notes: [] };

  const offers = [...new Set([...contents.published, ...named])];
  if (offers.length === 0) throw await nothingPublished(text, opened, contents);
  return { source, offers, notes: notesOn(contents, offers) };
}

export async function listOffers(
  text: string,
  opened: OpenedSource,
  skills: readonly string[] = [],
): Promise<SourceListing> {
  if ([...opened.preselected, ...skills].some((name) => name !== "*")) {
    const { source, offers } = await chooseOffers(text, opened, { skills });
    return {
      skills: offers.map(toOffered),
      withheld: [],
      remote: [],
      warnings: warningsOf(source),
    };
  }
  const contents = await contentsOf(opened);
  const { published, withheld, remote } = contents;
  if (opened.offers.length + remote.length === 0)
    throw await nothingPublished(text, opened, contents);
  return {
    skills: published.map(toOffered),
    withheld: withheld.map(({ offer, why }) => ({ ...toOffered(offer), withheld: why })),
    remote,
    warnings: [...warningsOf(opened), ...notesOn({ ...contents, remote: [] }, published)],
  };
}

/** What there is to choose from: all that is published and listed, or what `names` stand for. */
export async function offeredIn(
  text: string,
  opened: OpenedSource,
  names: readonly string[] | null,
  presenceOf: PresenceOf,
): Promise<OfferedSkill[]> {
  const { published, remote } = await contentsOf(opened);
  const all = [...(await choicesIn(opened, published, presenceOf)), ...remote];
  const wanted = names ?? opened.preselected;
  if (wanted.length === 0) return all;

  const offered: OfferedSkill[] = [];
  for (const word of wanted) {
    const plugin = remote.find(({ name, choice }) => choice === word || name === word);
    const whole = { ...opened, preselected: [] };
    if (plugin && !published.some(({ name }) => name === word)) {
      offered.push(plugin);
      continue;
    }
    const { offers } = await chooseOffers(text, whole, { skills: [word] });
    const isListed = offers.every((offer) => published.includes(offer));
    const choices = await choicesIn(opened, offers, presenceOf);
    const inAll = ({ path }: OfferedSkill): OfferedSkill[] => all.filter((it) => it.path === path);
    offered.push(
      ...(isListed ? choices.flatMap(inAll) : choices.map((it) => ({ ...it, choice: word }))),
    );
  }
  return offered;
}

export function warningsOf({ warnings, skipped }: OpenedSource): string[] {
  return [...warnings, ...skipped.map(({ path, reason }) => `${path} was not searched: ${reason}`)];
}

type Contents = Published & { remote: OfferedSkill[] };

async function contentsOf(source: OpenedSource): Promise<Contents> {
  const remote = ((await source.remote?.()) ?? []).map(({ source, problem, open: _, ...it }) => ({
    ...it,
    path: "",
    choice: `plugin:${it.name}`,
    remote: { source, problem },
  }));
  return { ...(await publishedAmong(source.offers)), remote };
}

async function ask(
  text: string,
  source: OpenedSource,
  contents: Contents,
  choose: Choice["choose"],
  presenceOf?: PresenceOf,
): Promise<string[]> {
  const { published, remote } = contents;
  const count = byFolder(published).length;
  if (count + remote.length === 0) throw await nothingPublished(text, source, contents);
  if (count === 1 && remote.length === 0) return ["*"];
  const chosen =
    (await choose?.([...(await choicesIn(source, published, presenceOf)), ...remote])) ?? [];
  if (chosen.length > 0) return chosen;

  const holdings = [
    count > 0 && `holds ${count} ${count === 1 ? "skill" : "skills"}: ${listNames(published)}`,
    remote.length > 0 && `lists plugins of other sources: ${listNames(remote)}`,
  ];
  throw usage(
    "skill-choice-needed",
    `${labelOf(text)} ${holdings.filter(Boolean).join("; and it ")}.`,
    "Name those you want with -s, or take all with -s '*'. -l lists them with their descriptions.",
  );
}

async function namedOffers(text: string, source: OpenedSource, names: string[]): Promise<Offer[]> {
  const offers: Offer[] = [];
  for (const namesakes of byFolder(selectOffers(text, source, names))) {
    offers.push(...(await meantAmong(namesakes)));
  }
  return offers;
}

function notesOn({ withheld, remote }: Contents, taken: readonly Offer[]): string[] {
  const left = (why: string): Offer[] =>
    withheld.flatMap((it) => (it.why === why && !taken.includes(it.offer) ? it.offer : []));
  const note = (noun: string, items: readonly { name: string }[], why: string): string[] =>
    items.length === 0
      ? []
      : [
          `Left out unless named: ${items.length} ${noun}${items.length === 1 ? "" : "s"} ${why} (${listNames(items)}).`,
        ];
  return [
    ...Object.entries(WHY_WITHHELD).flatMap(([why, words]) => note("skill", left(why), words)),
    ...note("plugin", remote, "that its marketplace lists in other sources"),
  ];
}

async function nothingPublished(
  text: string,
  source: OpenedSource,
  contents: Contents,
): Promise<Error> {
  const notes = notesOn(contents, []);
  if (notes.length > 0) {
    const message = `${labelOf(text)} publishes no skill of its own. ${notes.join(" ")}`;
    return unsafe(
      "no-skills",
      message,
      advise`Name one with ${next("repeat", { skill: blank("name") })}.`,
    );
  }
  const [plugin] = (await source.plugins?.())?.plugins ?? [];
  if (!plugin) return noSkills(text, source.skipped);
  const message = `${labelOf(text)} holds the plugin ${plugin.name}, and no skill.`;
  const hint = advise`Only an agent installs a plugin. Read it first with ${next("vet", { subject: labelOf(text) })}.`;
  return unsafe("no-skills", message, hint);
}

/** The builds of one skill are one choice. */
async function choicesIn(
  source: OpenedSource,
  offers: readonly Offer[],
  presenceOf?: PresenceOf,
): Promise<OfferedSkill[]> {
  const found = (await source.plugins?.())?.plugins ?? [];
  const plugins = found.filter(({ place }) => place !== "skill");
  const toChoice = (builds: Offer[]): OfferedSkill => {
    const holders = plugins.filter(({ holds }) => builds.some(({ origin }) => holds(origin.path)));
    return {
      ...toOffered(builds[0] as Offer),
      plugins: [...new Set(holders.map(({ name }) => name))],
      presence: presenceOf?.(builds),
    };
  };
  return byFolder(offers).flatMap((namesakes) =>
    namesakes.length === 1 || lookLikeBuilds(namesakes)
      ? toChoice(namesakes)
      : namesakes.map((offer) => ({ ...toChoice([offer]), choice: pathWordOf(offer) })),
  );
}

/** Without `./`, a folder at the top that is named for its skill would mean the namesakes too. */
function pathWordOf({ origin: { path } }: Offer): string {
  return path.includes("/") ? path : `./${path}`.replace(/\/$/, "");
}

function toOffered({ name, version, description, origin }: Offer): OfferedSkill {
  return { name, version, description, path: origin.path };
}
