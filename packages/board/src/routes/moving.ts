// What gives a whole skill another name or place.

import { planRemove } from "@skillberth/install";
import { pathOf, type Skill } from "@skillberth/library";
import { listQuarantine, moveToQuarantine, restoreQuarantined } from "@skillberth/review";
import { usage } from "@skillberth/schema";
import { contains, scopeFor } from "@skillberth/workspace";
import { type Context, Hono } from "hono";
import type { Input } from "../http/input.js";
import type { LiveLibrary } from "../live/live.js";
import { Rows } from "../live/rows.js";
import { displayPath } from "../steps/paths.js";
import { STEPS } from "../steps/questions.js";
import { type Archive, type Done, skillPath } from "../wire.js";
import { scopeIn, writing } from "./acting.js";
import { carryOut } from "./lock.js";
import { addressOf, skillIn } from "./named.js";

export function movingRoutes(live: LiveLibrary): Hono {
  return new Hono()
    .get("/archive", async (c) => c.json(await archiveOf(live)))
    .post("/archive/restore", writing(live, unarchive))
    .post("/archive/unquarantine", writing(live, unquarantine))
    .post("/skills/:id/archive", writing(live, archive))
    .post("/skills/:id/quarantine", writing(live, quarantine))
    .post("/skills/:id/rename", writing(live, rename));
}

async function archiveOf({ library, workspace }: LiveLibrary): Promise<Archive> {
  const { project } = workspace;
  const [archived, deleted] = [await library.archived(), await library.deleted()];
  const moved = listQuarantine(workspace).filter(
    ({ from, scope }) => from && (scope === "user" || (project && contains(project.root, from))),
  );
  return {
    archived: [...archived, ...deleted].map((move) => ({
      name: move.name,
      scope: move.scope,
      place: displayPath(workspace, deleted.includes(move) ? move.to : move.from),
      wasDeleted: deleted.includes(move),
    })),
    quarantined: moved.map(({ id, name, from, reason, date }) => ({
      ...{ id, name, reason, date },
      from: displayPath(workspace, from as string),
      steps: [STEPS.unquarantine(id, name)],
    })),
  };
}

async function archive(live: LiveLibrary, input: Input, c: Context): Promise<Done> {
  const { workspace } = live;
  const skill = await skillIn(live, c);
  const address = addressOf(live, skill);
  const removals = input.flag("removeCopies") ? await removeCopies(live, input, skill) : [];
  const { retireSkill } = await import("@skillberth/forge");
  const { to, warnings } = await retireSkill(workspace, address);
  const sentences = [
    `Moved ${skill.name} to ${displayPath(workspace, to)}.`,
    ...removals.map(({ message }) => message),
  ];
  return {
    message: sentences.join(" "),
    warnings: [...removals.flatMap((done) => done.warnings), ...warnings],
    href: "/archive",
  };
}

async function removeCopies(live: LiveLibrary, input: Input, own: Skill): Promise<Done[]> {
  const removals: Done[] = [];
  for (const { name, scope } of live.centrals.installedFrom(own)) {
    const there = input.with({ scope: scope.kind });
    removals.push(await carryOut(live, there, (options) => planRemove([name], options)));
  }
  return removals;
}

async function unarchive(live: LiveLibrary, input: Input): Promise<Done> {
  const { workspace } = live;
  const { restoreSkill } = await import("@skillberth/forge");
  const request = { name: input.text("name"), global: scopeIn(live, input).kind === "user" };
  const { name, to, warnings } = await restoreSkill(workspace, request);
  return { message: `Restored ${name} to ${displayPath(workspace, to)}.`, warnings };
}

async function quarantine(live: LiveLibrary, input: Input, c: Context): Promise<Done> {
  const { workspace } = live;
  const skill = await skillIn(live, c);
  const { name, digest, distribution, state } = skill;
  if (distribution !== "unmanaged" || state === null) {
    throw usage(
      "not-unmanaged",
      `${name} is kept track of, so it is not moved.`,
      "Remove or archive it.",
    );
  }
  const scope = scopeFor(workspace, skill.scope === "user");
  await moveToQuarantine(workspace, scope, pathOf(skill), {
    name,
    digest,
    reason: input.text("reason"),
  });
  return { message: `Moved ${name} to quarantine.`, warnings: [], href: "/archive" };
}

async function unquarantine({ workspace }: LiveLibrary, input: Input): Promise<Done> {
  const [item] = await restoreQuarantined(workspace, input.text("id"), { offline: true });
  return { message: `Put ${item?.name} back.`, warnings: [] };
}

async function rename(live: LiveLibrary, input: Input, c: Context): Promise<Done> {
  return renameTo(live, (await skillIn(live, c)).entry, input.text("name").trim());
}

export async function renameTo(live: LiveLibrary, entry: string, name: string): Promise<Done> {
  const { workspace } = live;
  const { renameSkill } = await import("@skillberth/forge");
  const { from, to, warnings } = await renameSkill(workspace, { entry, name });
  const rows = new Rows(live, await live.refresh());
  const renamed = rows.catalogue.skills.find((skill) => pathOf(skill) === to);
  return {
    message: `Renamed it to ${name}.`,
    warnings,
    href: skillPath(renamed ? rows.idOf(renamed) : name),
    moved: { from: displayPath(workspace, from), to: displayPath(workspace, to) },
  };
}
