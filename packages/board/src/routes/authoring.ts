// What an author does to a whole skill: mend its header, give it a version, test and publish it.
import { resolve } from "node:path";
import { nameByPlace, type OwnSkill, requireOwnSkill } from "@skillberth/discover";
import { migrateSkills, type Skill, validateSkills } from "@skillberth/library";
import type { Publication } from "@skillberth/registry";
import { unsafe } from "@skillberth/schema";
import { scopeFor } from "@skillberth/workspace";
import { type Context, Hono } from "hono";
import type { Input } from "../http/input.js";
import type { LiveLibrary } from "../live/live.js";
import { displayPath } from "../steps/paths.js";
import { STEPS } from "../steps/questions.js";
import { type Done, skillPath } from "../wire.js";
import { answering, writing } from "./acting.js";
import { renameTo } from "./moving.js";
import { addressOf, skillIn } from "./named.js";

type Act = (live: LiveLibrary, own: OwnSkill, input: Input, id: string) => Promise<Done>;

export function authoringRoutes(live: LiveLibrary): Hono {
  const onOwn = (act: Act) => async (_: LiveLibrary, input: Input, c: Context) =>
    act(live, ownSkillOf(live, await skillIn(live, c)), input, c.req.param("id") ?? "");
  return (
    new Hono()
      .post("/skills/:id/fix", writing(live, onOwn(fix)))
      .post("/skills/:id/migrate", writing(live, onOwn(migrate)))
      .post("/skills/:id/bump", writing(live, onOwn(bump)))
      .post("/skills/:id/publish", writing(live, onOwn(publish)))
      // Agents take minutes, and must hold up no other change.
      .post("/skills/:id/evaluate", answering(live, onOwn(evaluate)))
  );
}

function ownSkillOf(live: LiveLibrary, skill: Skill): OwnSkill {
  const { name, global } = addressOf(live, skill);
  return requireOwnSkill(live.workspace, name, [scopeFor(live.workspace, global)]);
}

async function fix(live: LiveLibrary, own: OwnSkill, input: Input): Promise<Done> {
  if (input.choice("part", ["header", "name"]) === "name")
    return renameTo(live, own.entry, nameByPlace(own));
  const { skills, leftAlone } = await validateSkills(live.workspace, {
    paths: [own.path],
    fix: true,
  });
  const fixed = skills.flatMap((skill) => skill.fixed ?? []);
  if (fixed.length > 0)
    return { message: `Fixed ${[...new Set(fixed)].join(", ")}.`, warnings: [] };
  const cause = leftAlone[0]?.reason ?? "the saved file has no fault with just one remedy";
  throw unsafe(
    "nothing-fixed",
    `Nothing was fixed: ${cause}.`,
    "Save any edit first, or mend it in the editor.",
  );
}

async function migrate({ workspace }: LiveLibrary, own: OwnSkill, input: Input): Promise<Done> {
  const to = input.choice("to", ["spec", "standard", "portable"]);
  const { skills, error } = await migrateSkills(workspace, { paths: [own.path], to });
  if (error) throw error;
  const hasChanged = skills.some(({ status }) => status === "migrated");
  return {
    message: hasChanged ? `Converted the header of ${own.name}.` : "The header needed no change.",
    warnings: skills.flatMap(({ kept, diagnostics }) => [
      ...(kept.length > 0 ? [`${kept.join(", ")} stayed, where agents act on it.`] : []),
      ...diagnostics.map(({ message }) => message),
    ]),
  };
}

async function bump(
  { workspace }: LiveLibrary,
  own: OwnSkill,
  input: Input,
  id: string,
): Promise<Done> {
  const { bumpNamed } = await import("@skillberth/registry");
  const note = input.optionalText("note")?.trim();
  const { name, to } = await bumpNamed(own.name, {
    ...{ workspace, scope: own.scope, release: input.text("release").trim() },
    notes: note ? [note] : undefined,
  });
  return { message: `${name} is now ${to}.`, warnings: [], steps: [STEPS.publish(id)] };
}

async function publish(live: LiveLibrary, own: OwnSkill, input: Input): Promise<Done> {
  const { workspace, centrals } = live;
  const { releaseSkills } = await import("@skillberth/forge");
  const key = input.optionalText("key")?.trim();
  const { registry, skills, indexError, signer } = await releaseSkills([own], {
    ...{ workspace, scope: own.scope },
    registry: input.optionalText("registry")?.trim() || undefined,
    sign: input.flag("sign"),
    keyFile: key ? resolve(workspace.cwd, key) : undefined,
    accept: input.optionalText("accept")?.split(" "),
    transfer: input.flag("transfer"),
  });
  const [{ name, version, digest, path, status, warnings, error }] = skills as [Publication];
  if (error) throw error;
  centrals.forgetOwn(own.entry);
  const label = `${name}@${version}`;
  if (status === "unchanged") return { message: `${label} is in ${registry} already.`, warnings };

  const payload = { name, version, digest, path, registry };
  await live.options.onEvents?.([{ name: "after_publish", payload }]);
  const stale = indexError ? [`Its indexes are out of date: ${indexError.message}`] : [];
  return {
    message: `Published ${label} to ${registry}${signer ? `, signed by ${signer}` : ""}.`,
    warnings: [...warnings, ...stale],
  };
}

/** The first request only says what it would cost. */
async function evaluate(live: LiveLibrary, own: OwnSkill, input: Input, id: string): Promise<Done> {
  const { workspace, stopping } = live;
  live.assertWritable();
  // Evals find their skill by name, which may mean another than the one on the screen.
  const named = (await live.current()).find(own.name);
  if (named && named.entry !== own.entry) {
    const message = `${displayPath(workspace, named.dir)} has the same name, and would be run instead.`;
    throw unsafe("skill-shadowed", message, "Rename one of them first.");
  }
  const { planEvals, runEvals } = await import("@skillberth/forge");
  const [agent, file] = ["agent", "file"].map((name) => input.optionalText(name) || undefined);
  const plan = await planEvals(workspace, { name: own.name, agent, file });
  if (plan.obstacle) throw plan.obstacle;
  const starts = plan.counts.runs + plan.counts.gradings;
  if (starts > 0 && !input.flag("start")) {
    const follow = STEPS.startEvals(id, { agent: plan.agent.id, file, starts });
    return { message: "", warnings: plan.warnings, follow };
  }

  const { status, error, cases } = await runEvals(workspace, plan, { signal: stopping });
  if (status === "incomplete" && error) throw error;
  const faults = cases.filter((one) => one.status !== "passed");
  return {
    message: `${own.name} passed ${cases.length - faults.length} of ${cases.length} cases.`,
    warnings: faults.map((one) => `The case ${one.id} is ${one.status}.`),
    href: skillPath(id, "history"),
  };
}
