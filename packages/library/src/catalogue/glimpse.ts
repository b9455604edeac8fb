// What can be shown of a large library while it waits for its first reading.
import { basename } from "node:path";
import { type Facts, listPlaces, readFacts } from "@skillberth/discover";
import { compareText, DEFAULT_LIMITS } from "@skillberth/schema";
import type { Shelf } from "../shelf.js";

/** Headers only, so it says nothing of state or trust. */
export interface Glimpse {
  /** The first, by the names of their folders. */
  skills: Facts[];
  total: number;
}

/** Null once the index knows this project, since a full reading is then about as quick. */
export function glimpseOf({ workspace, store }: Shelf, limit: number): Glimpse | null {
  const within = (workspace.project ?? workspace.user).root;
  const isIndexed = store.use((database) =>
    database?.value("SELECT 1 FROM skills WHERE instr(root, ?) = 1 LIMIT 1", within),
  );
  if (isIndexed) return null;
  const places = listPlaces(workspace).map((place) => ({ place, name: basename(place.path) }));
  const first = places.sort((left, right) => compareText(left.name, right.name)).slice(0, limit);
  return {
    skills: first.map(({ place }) => readFacts(place, DEFAULT_LIMITS.entryBytes).facts),
    total: places.length,
  };
}
