import { statSync } from "node:fs";
import { join } from "node:path";
import { discoverSkills, type Root } from "@skillberth/discover";
import { SkillberthError } from "@skillberth/schema";
import type { Scope } from "@skillberth/workspace";
import type { Shelf } from "../shelf.js";
import { isWinner, type Skill } from "../skill.js";
import { attachCounts } from "../usage/counts.js";
import { Annotations } from "../write/annotations.js";
import { Catalogue } from "./catalogue.js";
import { Indexer, type Row } from "./indexer.js";

/** Reading must stay quick, so it snapshots only this many changed skills. `sync` does them all. */
const SNAPSHOTS_PER_READ = 200;

/** Checks the index against the files, and returns the library as it is now. */
export async function readCatalogue(shelf: Shelf, everywhere = false): Promise<Catalogue> {
  const { workspace, store } = shelf;
  const annotations = new Annotations(workspace);
  const locks = { project: lockStampOf(workspace.project), user: lockStampOf(workspace.user) };

  const { discovery, indexer, database, skills } = store.use((database) => {
    const indexer = new Indexer(database, annotations, shelf);
    const discovery = discoverSkills(workspace, {
      everywhere,
      factsFor: (places, root) => indexer.factsFor(places, root),
    });
    const skills = discovery.skills.map((found): Skill => {
      const { hash, firstSeen, distribution } = indexer.rows.get(found.entry) as Row;
      const known = {
        hash,
        firstSeen,
        distribution: distribution ?? "unmanaged",
        loads: 0,
        lastLoad: null,
      };
      return Object.assign(found, known);
    });
    if (database) attachCounts(database, workspace, skills);
    return { discovery, indexer, database, skills };
  });

  const rowOf = ({ entry }: Skill): Row => indexer.rows.get(entry) as Row;
  const unplaced = skills.filter((skill) => rowOf(skill).lockStamp !== locks[skill.scope]);
  if (unplaced.length > 0 && (await place(shelf, unplaced, discovery.roots))) {
    store.use((current) => {
      if (current !== database) return;
      current?.transaction(() => {
        for (const skill of unplaced) {
          current.run(
            "UPDATE skills SET distribution = ?, lock_stamp = ? WHERE id = ?",
            ...[skill.distribution, locks[skill.scope], rowOf(skill).id],
          );
        }
      });
    });
  }

  const changed = new Set([...indexer.changes.added, ...indexer.changes.updated]);
  const edited = unplaced.filter(
    (skill) => skill.distribution === "own" && changed.has(skill.entry),
  );
  if (edited.length > 0 && store.durable) {
    const { takeSnapshots } = await import("../write/snapshots.js");
    await takeSnapshots(shelf, edited.slice(0, SNAPSHOTS_PER_READ));
  }

  let winners: Map<number, Skill> | undefined;
  return new Catalogue({
    ...discovery,
    skills,
    changes: indexer.changes,
    workspace,
    index: {
      store,
      database,
      winnersById() {
        winners ??= new Map(skills.filter(isWinner).map((skill) => [rowOf(skill).id, skill]));
        return winners;
      },
      reread: () => readCatalogue(shelf),
    },
  });
}

/** Sets each skill's distribution. The code for locks is large, so the index keeps the answer. */
async function place(
  shelf: Shelf,
  skills: readonly Skill[],
  roots: readonly Root[],
): Promise<boolean> {
  const { Custody } = await import("../serve/custody.js");
  const bundled = roots.find(({ kind }) => kind === "bundled")?.path;
  try {
    const custody = new Custody(shelf.workspace);
    for (const skill of skills) {
      if (skill.plugin !== null) skill.distribution = "plugin";
      else if (skill.root === bundled) skill.distribution = "bundled";
      else if (custody.installedAs(skill)) skill.distribution = "installed";
      else skill.distribution = custody.ownerOf(skill) ? "own" : "unmanaged";
    }
    return true;
  } catch (error) {
    if (!(error instanceof SkillberthError)) throw error;
    shelf.warn(`${error.message} Until that is mended, no skill counts as installed or own.`);
    for (const skill of skills) skill.distribution = "unmanaged";
    return false;
  }
}

function lockStampOf(scope: Scope | null): string {
  return scope ? stampOf(join(scope.stateDir, "lock.json")) : "";
}

export function stampOf(file: string): string {
  try {
    const { ino, size, ctimeMs } = statSync(file);
    return `${ino}:${size}:${ctimeMs}`;
  } catch {
    return "";
  }
}
