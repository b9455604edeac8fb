import {
  auditLibrary,
  commitDraft,
  draftSkill,
  editDraft,
  listDrafts,
  NO_SANDBOX,
  readHistory,
  recordRun,
  requireDraft,
  retireSkill,
  reviewDraft,
  reviseSkill,
  summarizeDraft,
  summarizeReview,
  testSkill,
} from "@skillberth/forge";
import type { Workspace } from "@skillberth/workspace";
import { z } from "zod";
import type { ToolOptions } from "./library-tools.js";
import { defineTool, type Tool } from "./tool.js";

export interface ForgeToolOptions extends Pick<ToolOptions, "onCreate"> {
  dryRun?: boolean;
}

const NAME = z.string().describe("The skill's name.");
const EVIDENCE = z
  .array(z.string())
  .describe("Paths of transcripts, logs or output files that already exist.");
const scoredBy = "agent";

/** The forge's operations. They write skills and run their tests, so offer them only with writing. */
export function forgeTools(workspace: Workspace, options: ForgeToolOptions = {}): Tool[] {
  return [...draftingTools(workspace, options), ...keepingTools(workspace, options)];
}

function draftingTools(workspace: Workspace, { dryRun, onCreate }: ForgeToolOptions): Tool[] {
  const reviewOf = (name: string): Record<string, unknown> =>
    summarizeReview(reviewDraft(workspace, requireDraft(workspace, name)));
  return [
    defineTool({
      name: "forge_draft",
      description:
        "Starts a skill from finished work, if there is evidence of it, it will recur three times, and no skill covers it. Never call it in the middle of a task.",
      input: z.object({
        name: NAME,
        evidence: EVIDENCE,
        recurs: z.int().describe("How often the user expects the task again."),
        description: z.string().optional().describe("What it does, and when to use it."),
        phrases: z.array(z.string()).optional().describe("What people say to ask for it."),
        trigger: z.string().optional().describe("What prompted the draft."),
        distinctFrom: z
          .array(z.string())
          .optional()
          .describe("Similar skills that the user found to be for another task."),
      }),
      async run(input) {
        const drafted = await draftSkill(workspace, { ...input, dryRun });
        if (drafted.refusal) throw drafted.refusal;
        const { gates, warnings } = drafted;
        return result({ ...(dryRun ? { dryRun } : reviewOf(input.name)), gates, warnings });
      },
    }),
    defineTool({
      name: "forge_revise",
      description:
        "Starts a minimal change to a skill that failed, and lists the recorded runs to check it against.",
      input: z.object({
        name: NAME,
        failure: z.string().describe("What went wrong, in one sentence."),
        evidence: EVIDENCE,
        step: z.string().describe("The step at fault: its number, or words from it."),
        bump: z.enum(["patch", "minor", "major"]).optional(),
        content: z.string().optional().describe("The whole revised SKILL.md."),
      }),
      run: async (input) =>
        result(summarizeReview(await reviseSkill(workspace, { ...input, dryRun }))),
    }),
    defineTool({
      name: "forge_edit",
      description: "Writes one file of a parked draft, and says what the draft still needs.",
      input: z.object({
        name: NAME,
        content: z.string().describe("The whole file."),
        file: z.string().optional().describe("A path within the draft. By default SKILL.md."),
      }),
      run({ name, content, file }) {
        if (!dryRun) editDraft(requireDraft(workspace, name), content, file);
        return result(reviewOf(name));
      },
    }),
    defineTool({
      name: "forge_resume",
      description:
        "Shows a parked draft with its digest and what it still needs. Without a name, lists the drafts.",
      input: z.object({ name: NAME.optional() }),
      readOnly: true,
      run: ({ name }) =>
        result(
          name === undefined
            ? { drafts: listDrafts(workspace).map(summarizeDraft) }
            : reviewOf(name),
        ),
    }),
    defineTool({
      name: "forge_commit",
      description:
        "Writes a draft into the library. Call it without confirmedDigest to get the draft, show that to the user, and call it again with the digest only once they agree.",
      input: z.object({
        name: NAME,
        confirmedDigest: z
          .string()
          .optional()
          .describe("The digest of the draft that the user agreed to."),
      }),
      async run({ name, confirmedDigest: digest }) {
        if (digest === undefined || dryRun) return result({ ...reviewOf(name), committed: false });
        const committed = await commitDraft(workspace, requireDraft(workspace, name), {
          digest,
          scoredBy,
        });
        const { entry, type, path } = committed;
        if (entry.event === "skill_created") await onCreate?.({ name, type, path });
        return result({ ...committed, committed: true });
      },
    }),
  ];
}

function keepingTools(workspace: Workspace, { dryRun }: ForgeToolOptions): Tool[] {
  return [
    defineTool({
      name: "forge_record",
      description: "Notes that one use of a skill succeeded or failed.",
      input: z.object({
        name: NAME,
        outcome: z.enum(["success", "failure"]),
        note: z.string().optional(),
        evidence: EVIDENCE.optional(),
      }),
      run: async (input) =>
        result({ entry: await recordRun(workspace, { ...input, scoredBy, dryRun }) }),
    }),
    defineTool({
      name: "forge_log",
      description: "Gives a skill's history from the ledger.",
      input: z.object({ name: NAME }),
      readOnly: true,
      run: ({ name }) => result(readHistory(workspace, name)),
    }),
    defineTool({
      name: "forge_audit",
      description: "Proposes retiring the skills that are unused or failing. Call it weekly.",
      input: z.object({ days: z.int().min(1).optional() }),
      readOnly: true,
      run: async ({ days }) => result(await auditLibrary(workspace, { days, dryRun })),
    }),
    defineTool({
      name: "forge_test",
      description: `Runs the verification test of a gold or trusted skill. Call it only when the user asks. ${NO_SANDBOX}`,
      input: z.object({ name: NAME, timeoutSeconds: z.int().min(1).max(600).optional() }),
      openWorld: true,
      async run({ name, timeoutSeconds }) {
        const { run, ...test } = await testSkill(workspace, name, { timeoutSeconds, dryRun });
        return result({ ...test, ...run, sandbox: false });
      },
    }),
    defineTool({
      name: "forge_retire",
      description:
        "Moves a skill to the archive, with a tombstone and a ledger entry, once the user agrees. Nothing is deleted.",
      input: z.object({
        name: NAME,
        successor: z.string().optional(),
        reason: z.string().optional(),
      }),
      run: async (input) => result(await retireSkill(workspace, { ...input, scoredBy, dryRun })),
    }),
  ];
}

function result(data: object): { data: object } {
  return { data };
}
