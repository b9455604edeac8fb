import type { Context, Outcome } from "../cli/command.js";
import { type Input, run as runExport } from "./export.js";

export function run(
  { skill, ...input }: Omit<Input, "skills" | "target"> & { skill: string },
  context: Context,
): Promise<Outcome> {
  return runExport({ ...input, skills: [skill], target: "agent" }, context);
}
