import { createReadStream, existsSync, readdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import {
  expandFolder,
  findHarness,
  folderNameOf,
  rootsReadBy,
  type Skipped,
} from "@skillberth/discover";
import { callHash } from "@skillberth/guard";
import { isMissing, isRecord, messageOf, unsafe, usage } from "@skillberth/schema";
import { contains, realPath, type Workspace } from "@skillberth/workspace";
import type { Catalogue } from "../catalogue/catalogue.js";
import { readCatalogue } from "../catalogue/read.js";
import { markProject } from "../checkout.js";
import type { Shelf } from "../shelf.js";
import { qualifiedName, type Skill } from "../skill.js";
import { countLoad } from "./counts.js";
import { wasGuarded } from "./guarded.js";
import { claudeCodeReader, codexReader, type LoadEvent, type TranscriptReader } from "./history.js";

export interface UsageImport {
  transcripts: number;
  /** The new loads, by skill. */
  imported: { name: string; loads: number }[];
  /** Loads that the guard, an earlier import or another copy of the transcript had counted. */
  alreadyCounted: number;
  /** Loads and slash commands that name no skill seen from here. A later import may count them. */
  unmatched: number;
  skipped: Skipped[];
}

const HISTORIES: Record<string, { folders: string[]; reader(): TranscriptReader }> = {
  "claude-code": { folders: ["$CLAUDE_CONFIG_DIR/projects"], reader: claudeCodeReader },
  codex: {
    folders: ["$CODEX_HOME/sessions", "$CODEX_HOME/archived_sessions"],
    reader: codexReader,
  },
};

/** Counts the loads in agents' transcripts. Of each it keeps the skill, the time and a hash of its id. */
export async function importUsage(shelf: Shelf, ids: readonly string[]): Promise<UsageImport> {
  const { workspace, store } = shelf;
  const agents = (ids.length === 0 || ids.includes("*") ? Object.keys(HISTORIES) : ids)
    .flatMap((list) => list.split(","))
    .map((id) => findHarness(id).id);
  const catalogue = await readCatalogue(shelf);
  const found: { id: string; agent: string; skill: Skill; at: Date }[] = [];
  const skipped: Skipped[] = [];
  let transcripts = 0;
  let unmatched = 0;

  for (const agent of new Set(agents)) {
    const { folders, reader } = HISTORIES[agent] ?? noHistory(agent);
    const match = matcher(workspace, catalogue, agent);
    for (const file of folders.flatMap((folder) =>
      transcriptsIn(expandFolder(folder, workspace), skipped),
    )) {
      transcripts++;
      for (const event of await eventsIn(file, reader(), skipped)) {
        const skill = match(event);
        const stated = new Date(event.time ?? Number.NaN);
        const at = Number.isNaN(stated.getTime()) ? statSync(file).mtime : stated;
        if (skill) found.push({ id: callHash(agent, event.id), agent, skill, at });
        else unmatched++;
      }
    }
  }

  const isOfProject = found.some(({ skill }) => skill.scope === "project");
  if (isOfProject && !shelf.dryRun) await markProject(workspace);
  const fresh = store.use((database) => {
    if (!database || (!store.durable && !shelf.dryRun)) {
      throw unsafe(
        "database-unusable",
        `Nothing was imported, because ${store.file} cannot be written.`,
        "Mend its permissions, or set SKILLBERTH_HOME to a folder that you can write to.",
      );
    }
    return database.transaction(() =>
      found.filter(({ id, agent, skill, at }) => {
        if (wasGuarded(database, { agent, name: qualifiedName(skill), id, at })) return false;
        const isNew = database.run("INSERT OR IGNORE INTO imported VALUES (?)", id).changes > 0;
        if (isNew) countLoad(database, workspace, skill, at, agent);
        return isNew;
      }),
    );
  });

  const totals = new Map<string, number>();
  for (const name of fresh.map(({ skill }) => qualifiedName(skill))) {
    totals.set(name, (totals.get(name) ?? 0) + 1);
  }
  const imported = [...totals]
    .map(([name, loads]) => ({ name, loads }))
    .sort((a, b) => b.loads - a.loads);
  return { transcripts, imported, alreadyCounted: found.length - fresh.length, unmatched, skipped };
}

function noHistory(agent: string): never {
  throw usage(
    "history-unknown",
    `Skillberth cannot read the history of ${agent}.`,
    `It reads that of ${Object.keys(HISTORIES).join(" and ")}.`,
  );
}

function matcher(
  workspace: Workspace,
  { skills, roots }: Catalogue,
  agent: string,
): (event: LoadEvent) => Skill | undefined {
  // Of namesakes, the agent loaded the one that wins by its own rules, which are not ours.
  const read = rootsReadBy(findHarness(agent), workspace, roots).map(({ path }) => path);
  const rank = ({ root }: Skill): number =>
    read.includes(root) ? read.indexOf(root) : read.length;
  const candidates = skills.filter(({ broken }) => !broken).sort((a, b) => rank(a) - rank(b));
  const byName = new Map<string, Skill[]>();
  for (const skill of candidates) {
    for (const name of new Set([skill.name, qualifiedName(skill), folderNameOf(skill)])) {
      byName.set(name, [...(byName.get(name) ?? []), skill]);
    }
  }
  return ({ name, path, cwd }) => {
    const namesakes = byName.get(name) ?? [];
    const file = path && resolve(cwd ?? workspace.cwd, path);
    // A folder that is gone may be this project under an earlier path.
    const elsewhere =
      cwd !== null && existsSync(cwd) && !contains(workspace.project?.root ?? cwd, realPath(cwd));
    return (
      namesakes.find(({ entry }) => entry === file) ??
      namesakes.find(({ scope }) => scope === "user" || !elsewhere)
    );
  };
}

function transcriptsIn(folder: string, skipped: Skipped[]): string[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) return transcriptsIn(path, skipped);
      if (/\.jsonl\.\w+$/.test(entry.name))
        skipped.push({ path, reason: "it is not plain JSON lines" });
      return entry.isFile() && entry.name.endsWith(".jsonl") ? path : [];
    });
  } catch (error) {
    if (!isMissing(error)) skipped.push({ path: folder, reason: messageOf(error) });
    return [];
  }
}

async function eventsIn(
  path: string,
  reader: TranscriptReader,
  skipped: Skipped[],
): Promise<LoadEvent[]> {
  let damaged = 0;
  try {
    for await (const line of createInterface({ input: createReadStream(path) })) {
      if (!reader.telltale.test(line)) continue;
      const value = parseLine(line);
      if (isRecord(value)) reader.add(value);
      else damaged++;
    }
  } catch (error) {
    skipped.push({ path, reason: messageOf(error) });
    return [];
  }
  if (damaged > 0)
    skipped.push({ path, reason: `${damaged} of its lines are not JSON; the rest were read` });
  return [...reader.events.values()];
}

function parseLine(line: string): unknown {
  try {
    return JSON.parse(line.trim());
  } catch {
    return null;
  }
}
