// What brings the board in step with sources, and the index with the files.
import type { Catalogue, Skill } from "@skillberth/library";
import { advise, next, usage } from "@skillberth/schema";
import { contains } from "@skillberth/workspace";
import { Hono } from "hono";
import type { Input } from "../http/input.js";
import type { LiveLibrary } from "../live/live.js";
import { Rows } from "../live/rows.js";
import { remarkOf } from "../steps/wording.js";
import type { Done } from "../wire.js";
import { answering, writing } from "./acting.js";

export function upkeepRoutes(live: LiveLibrary): Hono {
  return new Hono().post("/check", answering(live, check)).post("/sync", writing(live, sync));
}

/** It may use the network. */
async function check(live: LiveLibrary, input: Input): Promise<Done> {
  const id = input.optionalText("id");
  const rows = new Rows(live, await live.refresh());
  return id === undefined ? checkAll(live, rows.catalogue) : checkOne(live, rows.get(id));
}

async function checkAll(
  { centrals, queue, workspace }: LiveLibrary,
  catalogue: Catalogue,
): Promise<Done> {
  await centrals.askSources({ offline: false });
  await queue.fetch(catalogue);
  const hasRegistry = await centrals.askRegistry(catalogue.skills);
  centrals.checkedAt = workspace.now().toISOString();
  const failures = catalogue.skills.flatMap((skill) => centrals.of(skill)?.error?.message ?? []);
  const ofOwn = hasRegistry ? ", and own skills with the registry" : "";
  return {
    message: `Compared installed skills with their sources${ofOwn}.`,
    warnings: [...new Set(failures)],
  };
}

async function checkOne({ centrals }: LiveLibrary, skill: Skill): Promise<Done> {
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
