import { readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { editHeader, readHeader, type SkillberthError, usage } from "@skillberth/schema";
import { isPresent, scopeFor, type Transaction, transactOrPreview } from "@skillberth/workspace";
import type { Catalogue } from "../catalogue/catalogue.js";
import { readCatalogue } from "../catalogue/read.js";
import type { Shelf } from "../shelf.js";
import { isRenamable, pathOf, type Skill } from "../skill.js";
import { renameLoads } from "../usage/counts.js";
import { changeAnnotations } from "./annotations.js";
import type { Move } from "./archive.js";
import { checkNewName } from "./shared.js";
import { dropSnapshots } from "./snapshots.js";

export interface Renaming extends Move {
  /** What still goes by the old name. */
  warnings: string[];
}

export interface RenameOptions {
  /** @internal Stages what has to happen together with it, such as a line in the ledger. */
  alongside?(transaction: Transaction, before: Skill, name: string): void;
}

/** Gives a skill's header and its folder one name, both or neither. Its use and annotations follow. */
export async function renameSkill(
  shelf: Shelf,
  entry: string,
  name: string,
  { alongside }: RenameOptions = {},
): Promise<Renaming> {
  const catalogue = await readCatalogue(shelf);
  const skill = renamable(catalogue, entry);
  const from = pathOf(skill);
  const to = join(dirname(from), skill.flat ? `${name}.md` : name);
  checkName(catalogue, skill, name);
  // Where letter case is ignored, the folder's own new spelling is present already.
  if (isPresent(to) && to.toLowerCase() !== from.toLowerCase()) throw taken(`${to} is in the way.`);

  const scope = scopeFor(shelf.workspace, skill.scope === "user");
  await transactOrPreview(shelf, scope, (transaction) => {
    const bytes = readFileSync(entry);
    const isNamed = readHeader(bytes).header.name === name;
    if (!isNamed) transaction?.writeFile(entry, editHeader(bytes, { set: { name } }));
    if (to !== from) transaction?.move(from, to);
    if (transaction) alongside?.(transaction, skill, name);
  });
  const warnings = followName(shelf, catalogue, skill, name);
  if (to !== from) await moveAnnotation(shelf, entry, skill.flat ? to : join(to, basename(entry)));
  // Or the old place would pass for a deleted skill.
  if (to !== from && skill.state === "own") await dropSnapshots(shelf, scope, [entry]);
  return { name, scope: scope.kind, from, to, warnings };
}

/** Stages what goes with the new name that the caller has written into that entry file. */
export type Renamed = (transaction: Transaction | null, entry: string, name: string) => void;

/** For a change that renames many headers at once and moves no folder. Returns the warnings. */
export async function renameHeaders(
  shelf: Shelf,
  change: (renamed: Renamed) => Promise<void>,
  { alongside }: RenameOptions = {},
): Promise<string[]> {
  const catalogue = await readCatalogue(shelf);
  const names = new Map<Skill, string>();
  await change((transaction, entry, name) => {
    const skill = catalogue.skills.find((one) => one.entry === entry);
    if (!skill) return;
    names.set(skill, name);
    if (transaction) alongside?.(transaction, skill, name);
  });
  return [...names].flatMap(([skill, name]) => followName(shelf, catalogue, skill, name));
}

/** Moves what is kept by name, and says what still goes by the old one. */
function followName(shelf: Shelf, catalogue: Catalogue, skill: Skill, name: string): string[] {
  if (name === skill.name) return [];
  renameLoads(shelf, skill, name);
  return looseEnds(catalogue, skill);
}

function moveAnnotation(shelf: Shelf, from: string, to: string): Promise<void> {
  return changeAnnotations(shelf, async ({ entries }) => {
    const annotation = entries.get(from);
    if (annotation) entries.set(to, annotation).delete(from);
  });
}

function renamable({ skills }: Catalogue, entry: string): Skill {
  const skill = skills.find((one) => one.entry === entry);
  if (!skill) throw usage("skill-not-found", `There is no skill at ${entry}.`, "Look again.");
  if (isRenamable(skill)) return skill;
  const message = `${skill.name} was installed or linked here, and has its name from its source.`;
  throw usage(
    "not-renamable",
    message,
    "Rename it there, or rename the skill that it clashes with.",
  );
}

function checkName({ skills }: Catalogue, skill: Skill, name: string): void {
  checkNewName(name);
  const holder = name === skill.name ? null : skills.find((other) => other.name === name);
  if (holder) throw taken(`${pathOf(holder)} is called ${name} already.`);
}

function taken(message: string): SkillberthError {
  return usage("name-taken", message, "Choose another name.");
}

function looseEnds(catalogue: Catalogue, skill: Skill): string[] {
  const { name, entry, trust, state } = skill;
  const others = catalogue.skills.filter((other) => other.entry !== entry);
  const copies = others.filter(({ copyOf }) => copyOf === entry);
  const isNeeded = ({ needs }: Skill): boolean =>
    needs.some((need) => need.name === name && need.kind !== "tool");
  const dependants = catalogue.find(name) === skill ? others.filter(isNeeded) : [];
  return [
    ...(state !== "own" && trust === "trusted" ? ["Its bytes are new, and need a review."] : []),
    ...dependants.map((other) => `${other.name} still asks for ${name}.`),
    ...copies.map(({ dir }) => `The copy in ${dir} is still called ${name}.`),
  ];
}
