import { basename } from "node:path";
import { pathOf, type Skill } from "@skillberth/library";
import { compareText, SKILL_TYPES } from "@skillberth/schema";
import { scopesOf } from "@skillberth/workspace";
import { Hono } from "hono";
import type { LiveLibrary } from "../live/live.js";
import { Rows } from "../live/rows.js";
import { displayPath, remarksOf } from "../steps/paths.js";
import {
  CONCERNS,
  type Concern,
  type Glimpse,
  type Listing,
  type Overview,
  type Summary,
} from "../wire.js";
import { graphOf, hierarchyOf } from "./relations.js";

const PAGE = 50;
const OVERVIEW_ROWS = 5;

const ORDERS = new Map<string, (left: Skill, right: Skill) => number>([
  ["name", (left, right) => compareText(left.name, right.name)],
  ["uses", (left, right) => right.loads - left.loads],
  ["recent", (left, right) => compareText(right.lastLoad ?? "", left.lastLoad ?? "")],
]);

export function libraryRoutes(live: LiveLibrary): Hono {
  return new Hono()
    .get("/pulse", async (c) => {
      const open = c.req.query("skill");
      live.pulse(open ? (await Rows.of(live)).find(open) : null);
      return c.json({ revision: live.revision });
    })
    .get("/glimpse", (c) => c.json(glimpseOf(live)))
    .get("/summary", async (c) => c.json(summaryOf(live, await Rows.of(live))))
    .get("/skills", async (c) => c.json(await listingOf(live, c.req.query())))
    .get("/overview", async (c) => c.json(overviewOf(live, await Rows.of(live))))
    .get("/graph", async (c) => c.json(graphOf(await Rows.of(live))))
    .get("/hierarchy", async (c) => c.json(hierarchyOf(live, await Rows.of(live))));
}

function glimpseOf({ glimpse }: LiveLibrary): Glimpse | null {
  if (!glimpse) return null;
  const rows = glimpse.skills.map(({ name, description, type, version }) => ({
    name,
    description,
    type,
    version,
  }));
  return { rows, total: glimpse.total };
}

function summaryOf(live: LiveLibrary, rows: Rows): Summary {
  const { workspace, agents, faults, options } = live;
  const skills = rows.directory.listed();
  return {
    place: workspace.project ? basename(workspace.project.root) : "~",
    scopes: scopesOf(workspace).map(({ kind }) => kind),
    types: SKILL_TYPES,
    agents,
    isBehind: live.isBehind,
    readOnly: options.dryRun === true,
    skills: skills.length,
    concerns: byConcern((concern) => skills.filter((skill) => rows.has(skill, concern)).length),
    pending: live.queue.view?.waiting.size ?? 0,
    warnings: remarksOf(workspace, faults.remarks),
  };
}

async function listingOf(live: LiveLibrary, query: Record<string, string>): Promise<Listing> {
  const { q = "", type, scope, from, state, trust, agent, place, sort = "", limit } = query;
  const concern = CONCERNS.find((one) => one === query.status);
  // What the page refetches by itself must not hold background work up.
  if (query.again === undefined) live.pace.noteRequest();
  if (agent) await live.see();
  const rows = await Rows.of(live);

  const skills = (await matching(rows, q.trim())).filter(
    (skill) =>
      (!type || skill.type === type) &&
      (!scope || skill.scope === scope) &&
      (!from || skill.distribution === from) &&
      (!state || skill.state === state) &&
      (!trust || skill.trust === trust) &&
      (!agent || rows.agentsOf(skill)?.includes(agent)) &&
      (!place || displayPath(live.workspace, pathOf(skill)) === place) &&
      (!concern || rows.has(skill, concern)),
  );
  const order = ORDERS.get(sort);
  const page = (order ? skills.sort(order) : skills).slice(0, Math.max(Number(limit) || PAGE, 1));
  return { rows: page.map((skill) => rows.rowOf(skill)), total: skills.length };
}

/** Search needs whole words, and a list that is being typed at cannot wait for those. */
async function matching({ directory, catalogue }: Rows, text: string): Promise<readonly Skill[]> {
  const named = directory.listed(text);
  if (text === "") return named;
  const matches = await catalogue.search(text, { everyCopy: true });
  return [...new Set([...matches.map(({ skill }) => directory.firstOf(skill)), ...named])];
}

function overviewOf(live: LiveLibrary, rows: Rows): Overview {
  const { catalogue } = rows;
  const skills = rows.directory.listed();
  const top = (all: Skill[]): Listing["rows"] =>
    all.slice(0, OVERVIEW_ROWS).map((skill) => rows.rowOf(skill));
  const trust = { gold: 0, trusted: 0, untrusted: 0, blacklisted: 0 };
  for (const skill of skills) if (skill.trust) trust[skill.trust]++;
  const { mostUsed, since } = catalogue.stats();
  return {
    attention: byConcern((concern) => {
      const affected = skills.filter((skill) => rows.has(skill, concern));
      return { rows: top(affected), total: affected.length };
    }),
    trust,
    mostUsed: top(mostUsed),
    usage: live.library.usage(),
    since,
    skipped: catalogue.skipped.map(({ path, reason }) => ({
      path: displayPath(live.workspace, path),
      reason,
    })),
  };
}

function byConcern<T>(valueFor: (concern: Concern) => T): Record<Concern, T> {
  const entries = CONCERNS.map((concern) => [concern, valueFor(concern)]);
  return Object.fromEntries(entries) as Record<Concern, T>;
}
