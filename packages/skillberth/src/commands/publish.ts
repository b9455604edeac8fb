import { dirname } from "node:path";
import { requireOwnSkill } from "@skillberth/discover";
import { releaseSkills } from "@skillberth/forge";
import { type Publication, sortLibrary } from "@skillberth/registry";
import { type Profile, SkillberthError } from "@skillberth/schema";
import { scopeFor } from "@skillberth/workspace";
import { unusedWarnings } from "../cli/acceptances.js";
import type { Context, Outcome } from "../cli/command.js";
import { diagnosticLines } from "../cli/diagnostics.js";
import { ownNameOf } from "../cli/own-name.js";
import { oneLine, plural, style } from "../cli/terminal.js";
import { findingLines } from "../cli/vet-report.js";

interface Input {
  names: string[];
  registry?: string;
  profile?: Profile | "forge";
  test?: boolean;
  timeout?: number;
  requireEvals?: boolean;
  sign?: boolean;
  key?: string;
  accept?: string[];
  transfer?: boolean;
  global?: boolean;
}

export async function run(input: Input, context: Context): Promise<Outcome> {
  const { workspace, dryRun, interactive } = context;
  const { names, registry: asked, accept, test, timeout } = input;
  const scope = scopeFor(workspace, input.global);

  const named = [...new Set(names.map((typed) => ownNameOf(typed, scope, context)))].map((name) =>
    requireOwnSkill(workspace, name, [scope]),
  );
  const all = names.length > 0 ? null : sortLibrary(workspace, scope);
  const { publishable: chosen = named, carried = [] } = all ?? {};
  for (const { path, inside } of carried) {
    context.warn(
      `${context.display(path)} is not named after its folder, so it goes only as a part of ${inside}.`,
    );
  }
  const skipped = (all?.skipped ?? []).map(({ name, path }) => ({ name, path }));
  for (const { path } of skipped) {
    context.warn(
      `${context.display(path)} was installed, cloned or linked here, so it is left out.`,
    );
  }
  if (chosen.length === 0) {
    context.warn(
      `There are no own skills in ${context.display(scope.skillsDir)} to publish. If they lie elsewhere, run \`skillberth init\`.`,
    );
  }

  const progress = context.progress("Publishing", chosen.length);
  const { registry, skills, indexError, signer } = await releaseSkills(chosen, {
    workspace,
    scope,
    registry: asked,
    dryRun,
    interactive,
    profile: input.profile,
    requireEvals: input.requireEvals,
    sign: input.sign,
    keyFile: input.key && context.resolve(input.key),
    async check(prepared) {
      if (!test) return;
      await (await import("./forge/release-test.js")).testRelease(prepared, timeout, context);
    },
    accept,
    transfer: input.transfer,
    onProgress: ({ name }) => progress.step(name),
  });
  const idle = idleRules(accept ?? [], skills).map(
    (rule) => `--accept ${rule} matches no blocking finding.`,
  );
  const warnings = skills.flatMap((skill) => [
    ...skill.warnings,
    ...unusedWarnings(skill.name, skill),
  ]);
  for (const warning of [...warnings, ...idle]) context.warn(warning);

  if (indexError) context.warn(`The indexes of ${registry} are out of date: ${indexError.message}`);

  const count = (wanted: Publication["status"]): Publication[] =>
    skills.filter(({ status }) => status === wanted);
  const published = count("published");
  const summary = [
    `${dryRun ? "Would publish" : "Published"} ${plural(published.length, "skill")} to ${registry}`,
    ...(signer && published.length > 0 ? [`signed by ${signer}`] : []),
    ...(["unchanged", "failed"] as const).flatMap((status) =>
      count(status).length > 0 ? `${count(status).length} ${status}` : [],
    ),
  ];
  return {
    data: {
      registry,
      dryRun,
      signer,
      skills,
      skipped,
      carried,
      indexError,
      warnings: idle,
    },
    text: () => [...skills.flatMap((skill) => describe(skill, context)), `${summary.join("; ")}.`],
    error: failureOf(skills) ?? indexError ?? undefined,
    events: (dryRun ? [] : published).map(({ name, version, digest, path }) => ({
      name: "after_publish",
      payload: { name, version, digest, path, registry },
    })),
  };
}

/** What is published already is not vetted again, so it could be for one of those. */
function idleRules(accept: readonly string[], skills: readonly Publication[]): string[] {
  if (skills.some(({ status }) => status === "unchanged")) return [];
  const blocking = skills
    .flatMap(({ findings }) => findings)
    .filter(({ severity }) => severity === "block");
  return accept.filter((rule) => !blocking.some((finding) => finding.rule === rule));
}

function describe(skill: Publication, context: Context): string[] {
  const { name, version, status, path, diagnostics, findings, error } = skill;
  if (status === "unchanged") return [];
  const folder = context.display(/\.md$/i.test(path) ? dirname(path) : path);
  const label = oneLine(version === null ? name : `${name}@${version}`);
  return [
    error ? `${style.red("x")} ${label}` : `${style.green("+")} ${label}`,
    ...diagnostics
      .filter(({ severity }) => severity !== "info")
      .flatMap((diagnostic) => diagnosticLines(diagnostic, folder))
      .map((line) => `  ${line}`),
    ...findingLines(findings.filter(({ severity }) => severity !== "note")),
    ...(error ? [`  ${oneLine(error.message)}`, `  ${style.dim(oneLine(error.hint))}`] : []),
  ];
}

/** The gravest failure decides the exit status. */
function failureOf(skills: readonly Publication[]): SkillberthError | undefined {
  const errors = skills.flatMap(({ error }) => error ?? []);
  const [gravest] = ["unsafe", "refused", "usage", "problems"].flatMap(
    (wanted) => errors.find(({ kind }) => kind === wanted) ?? [],
  );
  if (!gravest || errors.length === 1) return gravest;
  const { kind, code, message, hint } = gravest;
  const count = `${errors.length} skills were not published.`;
  const forAll = code === "version-exists" ? " `skillberth bump --changed` bumps them all." : "";
  return new SkillberthError({ kind, code, message: `${count} ${message}`, hint: hint + forAll });
}
