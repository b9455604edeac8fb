import { join } from "node:path";
import { type CreatePlan, planSkill, stageFiles } from "@skillberth/scaffold";
import { type SkillberthError, shellWord, usage } from "@skillberth/schema";
import { scopeFor, transact } from "@skillberth/workspace";
import type { Context, Outcome } from "../cli/command.js";
import { BUILT_IN_NAMES } from "../definitions/index.js";

interface Input {
  name: string;
  type: string;
  description?: string;
  author?: string;
  portable?: boolean;
  language?: string;
  template?: string;
  set?: string[];
  global?: boolean;
}

export async function run(
  { set = [], language, global, ...request }: Input,
  context: Context,
): Promise<Outcome> {
  const { workspace, dryRun } = context;
  if (request.type === "handler" && BUILT_IN_NAMES.has(request.name)) {
    throw usage(
      "name-invalid",
      `${request.name} is a built-in command, which a handler cannot replace.`,
      `Try my-${request.name}.`,
    );
  }
  const inputs = toInputs([...set, ...(language ? [`language=${language}`] : [])]);
  const scope = scopeFor(workspace, global);
  const plan = planSkill(workspace, { ...request, inputs, scope });
  if (!dryRun) await transact(workspace, scope, (transaction) => stageFiles(transaction, plan));

  const { name, type, path, templates, diagnostics } = plan;
  const files = plan.files.map((file) => join(plan.folder, file.path));
  for (const { severity, message } of diagnostics) {
    if (severity === "warning") context.warn(message);
  }
  return {
    data: { path, name, type, files, templates, diagnostics, dryRun },
    text: [
      `${dryRun ? "Would create" : "Created"} the ${type} ${name}:`,
      ...files.map((file) => `  ${context.display(file)}`),
      ...(dryRun ? [] : [nextStep(plan, context.display(path))]),
    ],
    events: dryRun ? [] : [{ name: "after_skill_create", payload: { name, type, path } }],
  };
}

function toInputs(assignments: readonly string[]): Record<string, string> {
  const invalid = (message: string): SkillberthError => {
    const hint = "Write it as in --set scripts=fetch,report, after the name.";
    return usage("input-invalid", message, hint);
  };
  const inputs = new Map<string, string>();
  for (const assignment of assignments) {
    const [, input, value] = /^([^=]+)=(.*)$/s.exec(assignment) ?? [];
    if (input === undefined || value === undefined)
      throw invalid(`--set takes input=value, not ${JSON.stringify(assignment)}.`);
    if ((inputs.get(input) ?? value) !== value)
      throw invalid(`${JSON.stringify(input)} is given twice, with different values.`);
    inputs.set(input, value);
  }
  return Object.fromEntries(inputs);
}

function nextStep({ name, type }: CreatePlan, path: string): string {
  switch (type) {
    case "tool":
      return `Run it with \`${path.endsWith(".py") ? "python3" : "node"} ${shellWord(path)}\`.`;
    case "handler":
      return `Edit it, run \`skillberth reload\`, then \`skillberth ${name} help\`.`;
    case "hook":
      return "Edit it, then run `skillberth reload`.";
    default:
      return `Edit it, then check it with \`skillberth validate ${shellWord(path)}\`.`;
  }
}
