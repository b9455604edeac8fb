#!/usr/bin/env node
import { homedir } from "node:os";
import { relative } from "node:path";
import { fileURLToPath } from "node:url";
import { createFiles, originOfProgram, planRepository } from "@skillberth/scaffold";
import { messageOf, SkillberthError, unsafe } from "@skillberth/schema";
import { openWorkspace } from "@skillberth/workspace";
import { Command, CommanderError, Option } from "commander";
import { version } from "../package.json";
import type { Answers } from "./questions.js";

interface Flags extends Answers {
  from?: string;
  portable?: boolean;
  yes?: boolean;
  json?: boolean;
  dryRun?: boolean;
}

const program = new Command("create-skillberth")
  .description("Start a repository of Agent Skills. On a terminal it asks for what no flag gives.")
  .version(version)
  .argument("[folder]", "where to put it")
  .option("--description <text>", "what the repository is for")
  .option("--author <name>", "written into new headers")
  .option("--skill <name>", "the first skill; default: hello")
  .addOption(
    new Option("--ci <host>", "which CI files to write; default: both").choices([
      "both",
      "github",
      "gitlab",
      "none",
    ]),
  )
  .option(
    "--registry <registry>",
    "where to publish, such as npm:@team; default: a branch of the repository",
  )
  .option(
    "--from <source>",
    "where the repository gets Skillberth: a tarball, a git URL or a range; default: where this program came from",
  )
  .option("--portable", "write the first skill's header in the spelling that uploads accept")
  .option("-y, --yes", "take the defaults without asking")
  .option("--json", "print one JSON document")
  .option("--dry-run", "show what would happen, and write nothing")
  .exitOverride()
  .configureOutput({ outputError: () => {} });

async function create(): Promise<void> {
  const { yes, json, dryRun = false, portable, from, ...flags } = program.parse().opts<Flags>();
  const given = { ...flags, folder: program.args[0] };
  const asks = process.stdin.isTTY && process.stdout.isTTY && !yes && !json;
  const { folder, ...answers } = asks ? await (await import("./questions.js")).ask(given) : given;
  if (folder === undefined)
    throw usage("A folder is needed, as in `npm create skillberth my-skills`.");

  const workspace = openWorkspace({ cwd: process.cwd(), home: homedir(), env: process.env });
  const range = from ?? originOfProgram(fileURLToPath(import.meta.url), version, workspace);
  const plan = planRepository(workspace, { ...answers, folder, portable, range });
  if (!dryRun) createFiles(plan);

  const files = plan.files.map(({ path }) => path);
  const place = relative(workspace.cwd, plan.folder) || ".";
  const lines = [
    `${dryRun ? "Would create" : "Created"} a skill repository in ${place}:`,
    ...files.map((path) => `  ${path}`),
    ...(range.startsWith("git+file:")
      ? [`It gets Skillberth from ${range}, which CI cannot reach; --from names another source.`]
      : []),
    ...(dryRun ? [] : ["In that folder, run `git init`, `npm install` and `npm run check`."]),
  ];
  print(process.stdout, json ? [JSON.stringify({ path: plan.folder, files, dryRun })] : lines);
}

function usage(message: string): SkillberthError {
  const hint = "See `npm create skillberth -- --help`.";
  return new SkillberthError({ kind: "usage", code: "usage", message, hint });
}

function failureOf(thrown: unknown): SkillberthError {
  if (thrown instanceof SkillberthError) return thrown;
  if (thrown instanceof CommanderError)
    return usage(thrown.message.replace(/^error: /, "").replace("\n", " "));
  const hint = "Check that the folder can be written, then try again.";
  return unsafe("system-error", messageOf(thrown), hint);
}

function print(stream: NodeJS.WriteStream, lines: readonly string[]): void {
  stream.write(lines.map((line) => `${line.replace(/\p{Cc}/gu, "\uFFFD")}\n`).join(""));
}

try {
  await create();
} catch (thrown) {
  if (!(thrown instanceof CommanderError && thrown.exitCode === 0)) {
    const error = failureOf(thrown);
    if (process.argv.includes("--json")) print(process.stdout, [JSON.stringify({ error })]);
    else print(process.stderr, [`error: ${error.message}`, `hint: ${error.hint}`]);
    process.exitCode = error.kind === "usage" ? 2 : 4;
  }
}
