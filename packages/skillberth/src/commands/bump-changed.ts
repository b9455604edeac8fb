import { listOwnSkills, type OwnSkill } from "@skillberth/discover";
import { type Bump, bumpSkill, publishSkills } from "@skillberth/registry";
import { ownershipIn } from "@skillberth/standing";
import { loadConfig, scopeFor } from "@skillberth/workspace";
import type { Context, Outcome } from "../cli/command.js";
import { oneLine, plural, table } from "../cli/terminal.js";

interface Request {
  release: string;
  notes?: string[];
  registry?: string;
  global?: boolean;
}

/** Bumps each own skill whose version is published with other content. A repeat bumps none. */
export async function bumpChanged(request: Request, context: Context): Promise<Outcome> {
  const { workspace, dryRun, interactive } = context;
  const scope = scopeFor(workspace, request.global);
  const ownershipOf = ownershipIn(workspace);
  const config = loadConfig(workspace, scope);
  const asked = { workspace, scope, config, interactive, ownershipOf, registry: request.registry };
  const compare = (skills: readonly OwnSkill[]) =>
    publishSkills(skills, { ...asked, profile: "lenient", dryRun: true });
  const options = { release: request.release, notes: request.notes, now: workspace.now() };

  let rest = listOwnSkills(scope).filter(({ path }) => ownershipOf(path));
  let report = await compare(rest);
  const isKnown = report.skills.some(({ status }) => status !== "published");
  const bumps: Bump[] = [];
  for (;;) {
    const changed = rest.filter((_, at) => report.skills[at]?.error?.code === "version-exists");
    // A header that cannot be edited has to stop the batch before any of it is written.
    bumps.push(...changed.map((skill) => bumpSkill(skill, { ...options, dryRun: true })));
    if (changed.length === 0 || dryRun) break;
    for (const skill of changed) bumpSkill(skill, options);
    // A service or workflow travels inside the skills that use it, so its bump changes them too.
    rest = rest.filter((skill) => !changed.includes(skill));
    report = await compare(rest);
  }

  const { registry } = report;
  const failed = report.skills.flatMap(({ name, error }) =>
    error && error.code !== "version-exists" ? { name, error } : [],
  );
  for (const { name, error } of failed) {
    context.warn(oneLine(`${name} was not bumped: ${error.message}`));
  }
  if (!isKnown) {
    context.warn(
      `No skill's present version is in ${registry}. If they are published elsewhere, give --registry or set "registry" in config.json.`,
    );
  }
  const rows = bumps.map(({ name, from, to }) => [oneLine(name), `${from} to ${to}`]);
  return {
    data: { registry, skills: bumps, failed, dryRun },
    text: [
      ...table(rows, "  "),
      `${dryRun ? "Would bump" : "Bumped"} ${plural(bumps.length, "skill")} that changed against ${registry}.`,
    ],
    error: failed[0]?.error,
  };
}
