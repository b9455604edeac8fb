// The skill that a request names.
import { findOwnSkill, folderNameOf } from "@skillberth/discover";
import type { Skill } from "@skillberth/library";
import { advise, next, refused } from "@skillberth/schema";
import { scopeFor } from "@skillberth/workspace";
import type { Context } from "hono";
import type { LiveLibrary } from "../live/live.js";
import { Rows } from "../live/rows.js";

export async function skillIn(live: LiveLibrary, c: Context): Promise<Skill> {
  const id = c.req.param("id") ?? "";
  const rows = await Rows.of(live);
  // A link to a skill that was made a moment ago must not fail. But looking again makes the page
  // refetch, so a refetch must not look again.
  const mayBeNew = !rows.find(id) && c.req.query("again") === undefined;
  const skill = (mayBeNew ? new Rows(live, await live.refresh()) : rows).get(id);
  c.set("skillScope", skill.scope);
  return skill;
}

/** The library writes by name, and that name must mean the very skill that is on the screen. */
export function addressOf(
  { workspace }: LiveLibrary,
  skill: Skill,
): { name: string; global: boolean } {
  const global = skill.scope === "user";
  const name = [skill.name, folderNameOf(skill)].find(
    (one) => findOwnSkill(workspace, one, [scopeFor(workspace, global)])?.entry === skill.entry,
  );
  if (name !== undefined && skill.distribution === "own") return { name, global };
  throw refused(
    "not-own-skill",
    `${skill.name} is not changed here: it came from outside, or another own skill has its name.`,
    advise`${next("rewrite", { subject: skill.dir })} starts your own skill from another's.`,
  );
}
