import { basename } from "node:path";
import { describeOmission, ENTRY_FILE, entryFileOf, validateTree } from "@skillberth/bundle";
import { folderNameOf } from "@skillberth/discover";
import { type Inspection, pathOf, type Skill } from "@skillberth/library";
import { PROFILES, SkillberthError } from "@skillberth/schema";
import { describeSource, getTree, type LockedSource } from "@skillberth/standing";
import { diffTrees } from "@skillberth/versions";
import { type Context, Hono } from "hono";
import { download } from "../http/download.js";
import type { LiveLibrary } from "../live/live.js";
import { Rows } from "../live/rows.js";
import type { About } from "../steps/buttons.js";
import { displayPath, withShortPaths } from "../steps/paths.js";
import { diagnosticsOf, problemOf } from "../steps/wording.js";
import type { Detail, FileChange, FileContent, GraphNode, History, Vetting } from "../wire.js";
import { editorText, fileIn, inspect } from "./files.js";
import { skillIn } from "./named.js";
import { Ways } from "./notice.js";
import { decisionFor } from "./rulings.js";

export function skillRoutes(live: LiveLibrary): Hono {
  const inspected = async (c: Context): Promise<Inspection> =>
    inspect(live, await skillIn(live, c));
  return new Hono()
    .get("/skills/:id", async (c) => c.json(await detailOf(live, await skillIn(live, c))))
    .get("/skills/:id/history", async (c) => c.json(await historyOf(live, await skillIn(live, c))))
    .get("/skills/:id/vetting", async (c) => {
      const { report, decision } = await (await inspected(c)).assess();
      return c.json<Vetting>({ report, decision: decisionFor(live.workspace, decision) });
    })
    .get("/skills/:id/file", async (c) => {
      const { path, sha256, bytes } = fileIn(await inspected(c), c.req.query("path") ?? "");
      return c.json<FileContent>({
        path,
        hash: sha256,
        size: bytes.length,
        text: editorText(bytes),
      });
    })
    .get("/skills/:id/bytes", async (c) =>
      download(c, fileIn(await inspected(c), c.req.query("path") ?? "").bytes),
    );
}

async function detailOf(live: LiveLibrary, skill: Skill): Promise<Detail> {
  live.pulse(skill);
  const rows = await Rows.of(live);
  const lockedAs = live.centrals.lockedAs(skill)?.name ?? null;
  const short = (text: string): string => withShortPaths(live.workspace, text);
  const id = rows.idOf(skill);
  const ownId = skill.distribution === "own" ? id : null;
  const about: About = {
    skill: id,
    review: { kind: "folder", scope: skill.scope, name: pathOf(skill) },
  };
  const detail: Detail = {
    ...rows.rowOf(skill),
    ...linksOf(rows, skill),
    ...{ body: "", bodyLine: 1, digest: null, problem: null, files: [], omitted: [] },
    ...{ lockedAs, index: null, edits: null },
    ...new Ways(live, rows, skill).describe(),
    installedAt: live.centrals
      .installedFrom(skill)
      .flatMap(({ paths }) => paths.map((path) => displayPath(live.workspace, path))),
    source: sourceOf(skill),
    entry: skill.flat ? ENTRY_FILE : basename(skill.entry),
    editable: skill.distribution === "own" && !live.options.dryRun,
    flat: skill.flat,
    profiles: PROFILES,
    facts: { author: null, license: null, tags: skill.tags },
    diagnostics: diagnosticsOf(skill.diagnostics, ownId),
    sightings: rows
      .sightingsOf(skill)
      .map((one) => ({ ...one, reason: one.reason && short(one.reason) })),
  };
  if (skill.state === "missing") return detail;

  try {
    // The files are read afresh, and the page must not say anything else of them than this reading does.
    const inspection = await inspect(live, skill);
    const { tree, reading, refusal, ban, state, classify } = inspection;
    const { author, license } = reading.header;
    const trust = await classify();
    return {
      ...detail,
      state,
      trust,
      ...new Ways(live, rows, skill, { ...inspection, trust }).describe(),
      edits: editsIn(live, inspection),
      index: entryFileOf(tree)?.sha256 === skill.hash ? "synced" : "stale",
      entry: entryFileOf(tree)?.path ?? detail.entry,
      body: reading.body,
      bodyLine: reading.bodyLine,
      digest: tree.digest,
      problem:
        refusal && !ban ? { ...problemOf(refusal, about), message: short(refusal.message) } : null,
      facts: { ...detail.facts, author, license },
      files: tree.files.map(({ path, bytes, executable }) => ({
        path,
        size: bytes.length,
        executable,
      })),
      omitted: tree.omitted.map(({ path, reason }) => ({ path, reason: describeOmission(reason) })),
      diagnostics: diagnosticsOf(validateTree(tree, folderNameOf(skill)).diagnostics, ownId),
    };
  } catch (error) {
    if (!(error instanceof SkillberthError)) throw error;
    return { ...detail, editable: false, problem: problemOf(error, about) };
  }
}

function sourceOf({ source, distribution }: Skill): string | null {
  if (!source || distribution === "own") return null;
  const isLocked = source.kind !== "plugin" && source.kind !== "bundled";
  return isLocked ? describeSource(source as LockedSource) : source.location;
}

function editsIn(
  { workspace }: LiveLibrary,
  { tree, placed, isIntact, state }: Inspection,
): FileChange[] | null {
  const hasEdits = state === "edited" || (state === "removed" && !isIntact);
  const baseline = hasEdits && placed && getTree(workspace, placed.digest);
  return baseline ? diffTrees(baseline, tree) : null;
}

function linksOf(
  rows: Rows,
  { name, broken, shadowed }: Skill,
): Pick<Detail, "needs" | "neededBy"> {
  if (broken || shadowed) return { needs: [], neededBy: [] };
  const { nodes, edges } = rows.catalogue.graph();
  const nodesAt = (ids: string[]): GraphNode[] => {
    const wanted = new Set(ids);
    return nodes.filter(({ id }) => wanted.has(id)).map((node) => rows.nodeOf(node));
  };
  return {
    needs: nodesAt(edges.filter(({ from }) => from === name).map(({ to }) => to)),
    neededBy: nodesAt(edges.filter(({ to }) => to === name).map(({ from }) => from)),
  };
}

async function historyOf({ workspace, library }: LiveLibrary, skill: Skill): Promise<History> {
  const usage = library.usage(skill);
  if (skill.distribution !== "own") return { usage, ledger: [], warnings: [] };
  const { readHistory } = await import("@skillberth/forge");
  const { entries, warnings } = readHistory(workspace, skill.name);
  return { usage, ledger: entries, warnings };
}
