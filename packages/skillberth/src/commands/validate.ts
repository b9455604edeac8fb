import { validateSkills } from "@skillberth/library";
import { hasErrors, type Profile } from "@skillberth/schema";
import { namingOf } from "../cli/authored.js";
import type { Context, Outcome } from "../cli/command.js";
import { tuneForBatch } from "../cli/tuning.js";
import { deliver, destinationOf, type ReportInput } from "../formats/deliver.js";
import { toAnnotations } from "../formats/github.js";
import { toSarif } from "../formats/sarif.js";
import { type ValidateRun, validationCheck } from "../validate-formats/check.js";
import { summaryOf, validationLines } from "../validate-formats/text.js";

const FORMATS = {
  sarif: (run: ValidateRun) => toSarif(validationCheck(run)),
  github: (run: ValidateRun) => toAnnotations(validationCheck(run)),
};

interface Input extends ReportInput<keyof typeof FORMATS> {
  paths: string[];
  profile: Profile | "forge";
  fix?: boolean;
  fixNames?: boolean;
  full?: boolean;
  listingBudget?: number;
  bodyBudget?: number;
}

export async function run(input: Input, context: Context): Promise<Outcome> {
  const { paths, profile, fix, fixNames, listingBudget, bodyBudget } = input;
  const destination = destinationOf(input, FORMATS, context);
  let progress: ReturnType<Context["progress"]> | undefined;
  const report = await validateSkills(context.workspace, {
    ...namingOf(paths, context),
    // The forge profile is the standard one, and rules for the body on top.
    profile: profile === "forge" ? "standard" : profile,
    check: profile === "forge" ? (await import("@skillberth/forge")).checkForgedAt : undefined,
    fix,
    fixNames,
    ...(fixNames && (await import("@skillberth/forge")).recordingRenames(context.workspace)),
    listingBudget,
    bodyBudget,
    dryRun: context.dryRun,
    onStart(count) {
      tuneForBatch(count);
      progress = context.progress("Validating", count);
    },
    onProgress: ({ name }) => progress?.step(name ?? ""),
  });
  const { skills, skipped, leftAlone, listingTokens, warnings } = report;
  for (const { path, reason } of leftAlone) {
    context.warn(`Nothing is fixed in ${context.display(path)}: ${reason}.`);
  }
  for (const warning of warnings) context.warn(warning);
  const summary = summaryOf(skills, profile);
  const outcome = {
    data: {
      profile,
      skills,
      skipped,
      listingTokens,
      warnings,
      ...((fix || fixNames) && { leftAlone }),
    },
    text: () => [...validationLines(skills, input.full === true, context), summary],
    summary,
    problems: skills.some(({ diagnostics }) => hasErrors(diagnostics)),
  };
  return deliver({ ...report, cwd: context.workspace.cwd }, outcome, destination, context);
}
