import { statSync } from "node:fs";
import { discoverSkills } from "@skillberth/discover";
import type { Shelf } from "../shelf.js";
import type { Skill } from "../skill.js";
import { attachCounts } from "../usage/counts.js";
import { foldGuardLog } from "../usage/guarded.js";
import { Annotations } from "../write/annotations.js";
import { Catalogue } from "./catalogue.js";
import { Indexer, type Row } from "./indexer.js";
import { attachStandings, NO_STANDING } from "./standings.js";

/** Reading must stay quick, so it snapshots only this many changed skills. `sync` does them all. */
const SNAPSHOTS_PER_READ = 200;

/** Checks the index against the files, and returns the library as it is now. */
export async function readCatalogue(shelf: Shelf, everywhere = false): Promise<Catalogue> {
  const { workspace, store } = shelf;
  const annotations = new Annotations(workspace);

  const { discovery, indexer, database, skills } = store.use((database) => {
    const indexer = new Indexer(database, annotations, shelf);
    const discovery = discoverSkills(workspace, {
      everywhere,
      factsFor: (places, root) => indexer.factsFor(places, root),
    });
    const skills = discovery.skills.map((found): Skill => {
      const { hash, firstSeen } = indexer.rows.get(found.entry) as Row;
      return Object.assign(found, { hash, firstSeen, loads: 0, lastLoad: null }, NO_STANDING);
    });
    if (database) {
      foldGuardLog(database, shelf);
      attachCounts(database, workspace, skills);
    }
    return { discovery, indexer, database, skills };
  });

  const rowOf = ({ entry }: Skill): Row => indexer.rows.get(entry) as Row;
  const warnings: string[] = [];
  const warn = (message: string): void => {
    warnings.push(message);
    shelf.warn(message);
  };
  const absent = await attachStandings({ ...shelf, warn }, skills, discovery.roots);
  store.use((current) => current === database && indexer.noteDistributions(skills));

  const changed = new Set([...indexer.changes.added, ...indexer.changes.updated]);
  const edited = skills.filter(({ state, entry }) => state === "own" && changed.has(entry));
  if (edited.length > 0 && store.durable) {
    const { takeSnapshots } = await import("../write/snapshots.js");
    await takeSnapshots(shelf, edited.slice(0, SNAPSHOTS_PER_READ));
  }

  let byId: Map<number, Skill> | undefined;
  return new Catalogue({
    ...discovery,
    skills,
    absent,
    warnings,
    changes: indexer.changes,
    workspace,
    index: {
      store,
      database,
      skillsById() {
        byId ??= new Map(skills.map((skill) => [rowOf(skill).id, skill]));
        return byId;
      },
      reread: () => readCatalogue(shelf),
    },
  });
}

export function stampOf(file: string): string {
  try {
    const { ino, size, ctimeMs } = statSync(file);
    return `${ino}:${size}:${ctimeMs}`;
  } catch {
    return "";
  }
}
