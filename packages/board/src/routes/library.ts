import { basename } from "node:path";
import { type HierarchyNode, pathOf, type Skill } from "@skillberth/library";
import { advise, compareText, next, SKILL_TYPES, usage } from "@skillberth/schema";
import { contains, scopesOf } from "@skillberth/workspace";
import { Hono } from "hono";
import type { Input } from "../http/input.js";
import type { LiveLibrary } from "../live/live.js";
import { displayPath, Rows, remarksOf } from "../live/rows.js";
import { remarkOf } from "../steps/wording.js";
import {
  type Branch,
  CONCERNS,
  type Concern,
  type Done,
  type Glimpse,
  type Graph,
  type Listing,
  type Overview,
  type Summary,
} from "../wire.js";
import { answering, writing } from "./acting.js";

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
    .get("/hierarchy", async (c) => c.json(hierarchyOf(live, await Rows.of(live))))
    .post("/check", answering(live, check))
    .post("/sync", writing(live, sync));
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
  const { workspace, agents, warnings, options } = live;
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
    warnings: remarksOf(workspace, warnings),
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

function graphOf(rows: Rows): Graph {
  const { nodes, edges } = rows.catalogue.graph();
  const linked = new Set(edges.flatMap(({ from, to }) => [from, to]));
  return { nodes: nodes.filter(({ id }) => linked.has(id)).map((it) => rows.nodeOf(it)), edges };
}

/** Who directs and needs whom; then every other skill, under the folder that it was found in. */
function hierarchyOf({ workspace }: LiveLibrary, rows: Rows): Branch[] {
  const placed = new Set<string | null>();
  const grow = (node: HierarchyNode): Branch => {
    const own = rows.nodeOf(node);
    placed.add(own.id);
    const cut = { cycle: "a cycle", repeated: "listed above" };
    const note = node.cut ? cut[node.cut] : node.via === "orchestrates" ? "directed" : null;
    return { ...own, note, children: node.children.map(grow) };
  };
  const linked = rows.catalogue.hierarchy().map(grow);

  const folders = new Map<string, Branch>();
  for (const skill of rows.directory.listed()) {
    const id = rows.idOf(skill);
    if (placed.has(id)) continue;
    const { root, name, type, state, broken, shadowed } = skill;
    const folder = folders.get(root) ?? {
      ...{ key: root, name: displayPath(workspace, root), type: "folder" },
      ...{ id: null, missing: false, note: null, children: [] },
    };
    const note = broken ? "broken" : shadowed ? "shadowed" : null;
    folder.children.push({
      key: id,
      id,
      name,
      type,
      missing: state === "missing",
      note,
      children: [],
    });
    folders.set(root, folder);
  }
  return [...linked, ...folders.values()];
}

/** The one request here that may use the network. */
async function check(live: LiveLibrary, input: Input): Promise<Done> {
  const id = input.optionalText("id");
  const { centrals, workspace } = live;
  const rows = new Rows(live, await live.refresh());
  if (id === undefined) {
    await centrals.askSources({ offline: false });
    await live.queue.fetch(rows.catalogue);
    const hasRegistry = await centrals.askRegistry(rows.catalogue.skills);
    centrals.checkedAt = workspace.now().toISOString();
    const failed = rows.catalogue.skills.map((skill) => centrals.of(skill)?.error?.message);
    const message = `Compared installed skills with their sources${hasRegistry ? ", and own skills with the registry" : ""}.`;
    return { message, warnings: [...new Set(failed.filter((one) => one !== undefined))] };
  }

  const skill = rows.get(id);
  const locked = centrals.lockedAs(skill);
  if (locked) await centrals.askSources({ offline: false }, locked);
  else await centrals.askRegistry([skill]);
  const central = centrals.of(skill);
  if (!central) {
    const hint = 'Own skills are compared with the "registry" in config.json.';
    throw usage("central-unknown", `${skill.name} has no source or registry.`, hint);
  }
  const there = locked ? "its source" : "the registry";
  if (central.error)
    return {
      message: `${skill.name} was not compared with ${there}.`,
      warnings: [central.error.message],
    };
  return { message: `Against ${there}, ${skill.name} is ${central.status}.`, warnings: [] };
}

async function sync({ library, workspace }: LiveLibrary, input: Input): Promise<Done> {
  const prefer = input.optionalChoice("prefer", ["file", "index"]);
  const { skills, deleted, headers } = await library.sync({ prefer });
  const [file, index] = [next("sync", { prefer: "file" }), next("sync", { prefer: "index" })];
  const lost = deleted.map(({ name, entry }) => {
    const scope = contains(workspace.user.skillsDir, entry) ? "user" : "project";
    return advise`${name} was deleted. ${next("unarchive", { subject: name, scope })} undoes that.`;
  });
  const unwritten = headers.flatMap(({ name, status, changes, reason }) => {
    const fact = `The change ${JSON.stringify(changes)} is not in the header of ${name}. ${reason ?? ""}`;
    if (status === "conflict") return [advise`${fact} Use ${file} or ${index}.`];
    return status === "failed" ? [advise`${fact}`] : [];
  });
  return {
    message: `The index matches the files of ${skills} skills.`,
    warnings: [...lost, ...unwritten].map((hint) => remarkOf(hint)),
  };
}

function byConcern<T>(valueFor: (concern: Concern) => T): Record<Concern, T> {
  const entries = CONCERNS.map((concern) => [concern, valueFor(concern)]);
  return Object.fromEntries(entries) as Record<Concern, T>;
}
