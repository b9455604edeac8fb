import { assessAddition, assessBackup, assessLocked } from "@skillberth/install";
import { pathOf } from "@skillberth/library";
import { assessSource, type Examined, examinePlace, type Options } from "@skillberth/review";
import { advise, next, refused, type SkillberthError, usage } from "@skillberth/schema";
import { type Folder, folderAt, placeResolver } from "@skillberth/standing";
import { decide, loadPolicy } from "@skillberth/trust";
import { subjectIn } from "../../http/about.js";
import type { Input } from "../../http/input.js";
import type { LiveLibrary } from "../../live/live.js";
import type { Subject } from "../../wire.js";
import { scopeIn } from "../acting.js";
import type { Desk } from "./desk.js";

/** A skill under review, as it was just read. */
export interface Reading extends Examined, Pick<Subject, "kind" | "name"> {
  /** As it was asked for. */
  asked: Subject;
  warnings: string[];
}

interface Terms {
  from?: string;
  latest: boolean;
  selfContained: boolean;
  to?: number;
}

type Found = Examined & Partial<Pick<Reading, "warnings">>;

/** Offline, unless the user asked for the network. */
export function optionsIn(live: LiveLibrary, input: Input): Options {
  const { workspace, options } = live;
  const offline = !input.flag("online");
  const { registry } = subjectIn(input);
  return { workspace, scope: scopeIn(live, input), registry, offline, dryRun: options.dryRun };
}

/** The packages' options that decide which bytes are meant. Reading and applying take the same. */
export function termsIn(input: Input): Terms {
  return {
    from: subjectIn(input).from,
    latest: input.flag("latest"),
    selfContained: input.flag("selfContained"),
    to: input.optionalInteger("backup"),
  };
}

/** Reads the subject afresh. */
export async function examine(live: LiveLibrary, desk: Desk, input: Input): Promise<Reading> {
  const asked = subjectIn(input);
  const { kind, name } = asked;
  const options = { ...optionsIn(live, input), ...termsIn(input) };
  const readers: Record<Subject["kind"], () => Promise<Found>> = {
    source: () => atSource(input.text("source"), name, options),
    update: async () => ({ ...(await assessLocked(name, "latest", options)), options }),
    locked: async () => ({ ...(await assessLocked(name, "pinned", options)), options }),
    backup: async () => ({ ...(await assessBackup(name, options)), options }),
    added: async () => ({ ...(await assessAddition(name, options)), options }),
    folder: async () => examinePlace(await knownFolder(live, name, options), options),
    plugin: () => examinePlace({ path: name, scope: options.scope.kind, isPlugin: true }, options),
    waiting: () => inQueue(live, desk, name),
  };
  return { warnings: [], ...(await readers[kind]()), kind, name, asked };
}

/** Like `examine`, but only for the bytes that the reviewer was shown. */
export async function examineShown(live: LiveLibrary, desk: Desk, input: Input): Promise<Reading> {
  const reading = await examine(live, desk, input);
  if (reading.decision.digest === input.text("digest")) return reading;
  throw changedSinceShown(reading.subject.name);
}

export function changedSinceShown(name: string): SkillberthError {
  return refused(
    "digest-mismatch",
    `${name || "The skill"} has changed since it was shown, so nothing was done.`,
    "Review what is there now.",
  );
}

/** Whether an update is to come from another source than the lock's. */
export function namesSource({ from, registry }: Subject): boolean {
  return Boolean(from ?? registry);
}

/** No name stands for a source's only skill. */
export function skillsNamed(name: string): string[] {
  return name === "" ? [] : [name];
}

async function atSource(source: string, name: string, options: Options): Promise<Found> {
  const ambiguous = usage("skill-choice-needed", "The source holds several skills.", "Choose one.");
  const warnings: string[] = [];
  const units = assessSource(source, {
    ...options,
    plugins: true,
    skills: skillsNamed(name),
    onOpen(opened) {
      if (opened.total > 1) throw ambiguous;
      warnings.push(...opened.warnings);
    },
  });
  for await (const unit of units) {
    if (unit.error) throw unit.error;
    return { ...unit, options, warnings, components: unit.plugin?.components };
  }
  throw ambiguous;
}

/** A request names a folder only as a key, so that nothing but a skill is ever read. */
async function knownFolder(live: LiveLibrary, path: string, { scope }: Options): Promise<Folder> {
  const catalogue = await live.catalogue();
  const placeOf = placeResolver();
  const skill = catalogue.skills.find((one) => placeOf(pathOf(one)) === placeOf(path));
  if (skill) return folderAt(skill, catalogue.roots);
  if (await live.queue.with(catalogue, ({ places }) => places.has(path)))
    return { path, scope: scope.kind };
  throw usage(
    "skill-not-found",
    `There is no skill at ${path}.`,
    "It may have been moved or removed.",
  );
}

/** Once they are decided on, nothing points at such bytes any more, and the page still shows them. */
async function inQueue(live: LiveLibrary, desk: Desk, digest: string): Promise<Found> {
  const queued = await live.queue.with(await live.catalogue(), ({ waiting }) => {
    const [item, queue] = [...waiting].find(([one]) => one.digest === digest) ?? [];
    return item && queue?.examine(item);
  });
  const found = queued ?? desk.withDigest(digest)?.examined;
  if (!found) {
    const hint = advise`They may have been decided on, or have yet to be fetched. See ${next("review")}.`;
    throw usage("waiting-not-found", "No such bytes wait.", hint);
  }
  const { workspace, scope } = found.options;
  const policy = await loadPolicy(workspace, scope, { offline: true });
  return { ...found, decision: decide(policy, found.subject, workspace.now()) };
}
