import { join } from "node:path";
import { createTree, describeOmission } from "@skillberth/bundle";
import {
  applyPlan,
  eventsOf,
  listBackups,
  listSource,
  type Plan,
  planInstall,
  planRestore,
  planRollback,
  planUpdate,
} from "@skillberth/install";
import { approveSkill, blockSkills, createComparer } from "@skillberth/review";
import { describeShortfall } from "@skillberth/trust";
import { diffTrees } from "@skillberth/versions";
import { withoutSecrets } from "@skillberth/workspace";
import { type Context, Hono } from "hono";
import { Input } from "../http/input.js";
import type { LiveLibrary } from "../live/live.js";
import { displayPath, forDisplay } from "../live/rows.js";
import type { Done, Offered, Review } from "../wire.js";
import { queueOf, restoreFor } from "./queue.js";
import {
  changedSinceShown,
  type Examined,
  examine,
  examineShown,
  optionsIn,
  skillsNamed,
} from "./subject.js";

type Act = (live: LiveLibrary, input: Input) => Promise<Done>;

export function reviewRoutes(live: LiveLibrary): Hono {
  const acting = (act: Act) => async (c: Context) => {
    const input = await Input.of(c);
    return c.json(await live.write(() => act(live, input)));
  };
  return new Hono()
    .get("/review", async (c) => {
      await live.catalogue();
      return c.json(queueOf(live));
    })
    .post("/review/list", async (c) => {
      const input = await Input.of(c);
      const listing = await listSource(input.text("source"), optionsIn(live, input));
      // Here each skill is picked by hand, which is naming it.
      const skills = [...listing.skills, ...listing.withheld];
      return c.json<Offered>({ skills, warnings: listing.warnings });
    })
    .post("/review/read", async (c) =>
      c.json(await reviewOf(live, await examine(live, await Input.of(c)))),
    )
    .post("/review/approve", acting(approve))
    .post("/review/block", acting(block))
    .post("/review/apply", acting(apply))
    .post("/review/rollback", acting(rollBack));
}

async function reviewOf(live: LiveLibrary, examined: Examined): Promise<Review> {
  const { kind, skill, subject, report, decision, origin, options, policy } = examined;
  const { workspace, scope } = options;
  const name = kind === "source" ? skill.name : examined.name;
  const { skills } = await live.catalogue();
  const locked = live.centrals.locked.find((one) => one.scope === scope && one.name === name);
  const folder = origin?.kind === "folder" ? join(origin.location, origin.path) : null;
  const liesWithAgents = skills.some(
    ({ dir, distribution }) => dir === folder && distribution !== "own",
  );

  // Once permitted, against what runs today, so that approving does not empty an update's diff.
  const isLocked = locked?.entry.digest === report.digest;
  const against = locked && !isLocked && decision.allowed ? "installed" : "approved";
  const found = await createComparer({ workspace, scope, policy, against })(subject);
  const comparison = found?.changed ? found : null;
  const hasFiles = comparison?.files != null;
  return {
    report,
    decision: forDisplay(workspace, decision),
    name: skill.name,
    version: skill.header.version,
    description: skill.header.description,
    from: origin ? labelOf(examined, origin.location) : (locked?.from ?? ""),
    baseline: comparison?.baseline ?? null,
    installed: liesWithAgents || (isLocked && !restoreFor(locked)),
    capabilities: comparison?.capabilities ?? { added: report.capabilities, removed: [] },
    fresh: (comparison ?? report).findings.map(({ fingerprint }) => fingerprint),
    files: comparison?.files ?? diffTrees(createTree([]), skill.tree),
    backups: (locked ? listBackups(workspace, scope, name) : [])
      .filter(({ action }) => action !== "disable")
      .map(({ number, action, date, entry }) => ({
        number,
        action,
        date,
        version: entry?.version ?? null,
      })),
    warnings: [
      ...examined.warnings,
      ...(comparison && !hasFiles
        ? ["The earlier files are not on this machine, so all of it is shown."]
        : []),
      ...skill.tree.omitted.map(
        ({ path, reason }) => `${path} is left out: ${describeOmission(reason)}.`,
      ),
    ],
  };
}

function labelOf({ options }: Examined, location: string): string {
  const isUrl = location.includes("://") && URL.canParse(location);
  return isUrl ? withoutSecrets(location) : displayPath(options.workspace, location);
}

async function approve(live: LiveLibrary, input: Input): Promise<Done> {
  const request = {
    reason: input.text("reason"),
    digest: input.text("digest"),
    accept: input.list("accept"),
    expires: input.optionalText("expires") || undefined,
  };
  const examined = await examineShown(live, input);
  const { name, review, approvals, error } = await approveSkill(
    examined,
    request,
    examined.options,
  );
  if (!review) throw error;
  const warnings = approvals?.needed ? [`${describeShortfall(approvals)}.`] : [];
  return { message: `Approved ${name} as ${review.reviewer}.`, warnings };
}

async function block(live: LiveLibrary, input: Input): Promise<Done> {
  const reason = input.text("reason");
  const reach = input.choice("reach", ["bytes", "copies", "name"]);
  const { subject: skill, options } = await examineShown(live, input);
  const { file, warnings } = await blockSkills({ shown: { skill, reach }, reason }, options);
  return { message: `Blocked ${skill.name} in ${displayPath(live.workspace, file)}.`, warnings };
}

/** Installs, updates or restores. It grants no trust: an approval has to come first. */
async function apply(live: LiveLibrary, input: Input): Promise<Done> {
  const options = optionsIn(live, input);
  const name = input.text("name");
  const planners = {
    source: () =>
      planInstall(input.text("source"), {
        ...options,
        skills: skillsNamed(name),
        agents: input.list("agents"),
      }),
    update: () =>
      planUpdate([name], {
        ...options,
        prefer: input.optionalChoice("prefer", ["local", "incoming"]),
      }),
    locked: () => planRestore({ ...options, skills: [name] }),
  };
  const plan = await planners[input.choice("kind", ["source", "update", "locked"])]();
  const digest = input.text("digest");
  if (plan.changes.some(({ requiredBy, after }) => !requiredBy && after?.digest !== digest)) {
    throw changedSinceShown(name);
  }
  return carryOut(live, plan);
}

async function rollBack(live: LiveLibrary, input: Input): Promise<Done> {
  const options = { ...optionsIn(live, input), to: input.integer("backup") };
  return carryOut(live, await planRollback(input.text("name"), options));
}

const PAST: Readonly<Record<string, string>> = {
  install: "Installed",
  update: "Updated",
  restore: "Restored",
  rollback: "Rolled back",
};

async function carryOut(live: LiveLibrary, plan: Plan): Promise<Done> {
  const { changes, unchanged, failures } = plan;
  if (failures[0]) throw failures[0].error;
  const applied = await applyPlan(plan);
  await live.options.onEvents?.(eventsOf(plan));
  const sentences = [
    ...changes.map(({ action, name }) => `${PAST[action] ?? "Changed"} ${name}.`),
    ...unchanged.map(({ name, message }) => `${name} was left as it is: ${message}.`),
  ];
  const warnings = [plan, ...changes, applied].flatMap((part) => part.warnings);
  return { message: sentences.join(" "), warnings };
}
