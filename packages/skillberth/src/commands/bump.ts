import {
  type Bump,
  type BumpReport,
  bumpAll,
  bumpChanged,
  bumpNamed,
  bumpNamedTool,
} from "@skillberth/registry";
import type { Release } from "@skillberth/versions";
import { loadConfig, scopeFor } from "@skillberth/workspace";
import type { Context, Outcome } from "../cli/command.js";
import { misuse } from "../cli/misuse.js";
import { ownNameOf } from "../cli/own-name.js";
import { oneLine, plural, table } from "../cli/terminal.js";

interface Input {
  name?: string;
  release?: string;
  all?: boolean;
  changed?: boolean;
  registry?: string;
  message?: string[];
  tool?: boolean;
  global?: boolean;
}

export async function run(input: Input, context: Context): Promise<Outcome> {
  const isBatch = input.all || input.changed;
  // A batch has no name, so the first word is the release.
  const given = isBatch ? input.name : input.release;
  checkFlags(input, given);
  return isBatch ? runBatch(input, given, context) : runOne(input, given ?? "patch", context);
}

function checkFlags({ all, changed, registry, tool, message }: Input, release?: string): void {
  if (tool && message) {
    throw misuse(
      "A general tool has no changelog.",
      "Give the message when you bump the skills that use it.",
    );
  }
  const stray = message?.find((note) => /^(major|minor|patch|\d+\.\d+\.\d+)$/.test(note));
  if (stray && release === undefined) {
    throw misuse(`"${stray}" stands after -m, so it would be a note.`, `Put ${stray} before -m.`);
  }
  if (all && changed) {
    throw misuse("--all and --changed each choose the skills.", "Give one of them.");
  }
  if (registry !== undefined && !changed) {
    throw misuse("--registry goes with --changed.", "Leave it out, or give --changed.");
  }
}

async function runOne(input: Input, release: string, context: Context): Promise<Outcome> {
  const { workspace, dryRun } = context;
  const { name, message: notes, tool } = input;
  if (name === undefined) {
    throw misuse(
      "There is nothing named to bump.",
      "Name one skill, or give --changed for all that differ from their release, or --all.",
    );
  }
  const scope = scopeFor(workspace, input.global);
  const options = { workspace, scope, release, notes, dryRun };
  const bump = tool
    ? await bumpNamedTool(name, options)
    : await bumpNamed(ownNameOf(name, scope, context), options);

  const files = [bump.file, bump.changelog].flatMap((file) => (file ? context.display(file) : []));
  return {
    data: { ...bump, version: bump.to, dryRun },
    text: [
      oneLine(`${verbFor(context)} ${bump.name} from ${stepOf(bump)} in ${files.join(" and ")}.`),
      ...(tool ? ["Each skill that ships it needs a bump too: `skillberth bump --changed`."] : []),
    ],
  };
}

async function runBatch(
  input: Input,
  release: string | undefined,
  context: Context,
): Promise<Outcome> {
  const { workspace, dryRun, interactive } = context;
  if (input.tool || input.release !== undefined || (release !== undefined && !isRelease(release))) {
    const flag = input.all ? "--all" : "--changed";
    throw misuse(
      `${flag} finds the skills itself, and takes only major, minor or patch.`,
      `Write it as in \`skillberth bump ${flag} minor\`.`,
    );
  }
  const scope = scopeFor(workspace, input.global);
  const options = { workspace, scope, release, notes: input.message, dryRun };
  if (input.all) return describeBatch(await bumpAll(options), "", context);

  const config = loadConfig(workspace, scope);
  const report = await bumpChanged({ ...options, config, interactive, registry: input.registry });
  if (!report.known) {
    context.warn(
      `No skill's present version is in ${report.registry}. If they are published elsewhere, give --registry or set "registry" in config.json.`,
    );
  }
  return describeBatch(report, ` that changed against ${report.registry}`, context);
}

function describeBatch(report: BumpReport, which: string, context: Context): Outcome {
  const { skills, failed, skipped } = report;
  for (const { path, reason } of skipped) {
    context.warn(`Skipped ${context.display(path)}: ${reason}.`);
  }
  for (const { name, error } of failed) {
    context.warn(`${name} was not bumped: ${error.message}`);
  }
  if (report.staleSignatures.length > 0) {
    const count = plural(report.staleSignatures.length, "skill");
    context.warn(
      `A new version does not fit the skill.oms.sig of ${count}. Sign again before publishing.`,
    );
  }
  const rows = skills.map((bump) => [oneLine(bump.name), oneLine(stepOf(bump))]);
  return {
    data: { ...report, dryRun: context.dryRun },
    text: [...table(rows, "  "), `${verbFor(context)} ${plural(skills.length, "skill")}${which}.`],
    error: failed[0]?.error,
  };
}

function isRelease(word: string): word is Release {
  return /^(major|minor|patch)$/.test(word);
}

function verbFor({ dryRun }: Context): string {
  return dryRun ? "Would bump" : "Bumped";
}

function stepOf({ from, to }: Bump): string {
  return `${from ?? "no version"} to ${to}`;
}
