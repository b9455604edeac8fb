import { checkSkill } from "@skillberth/guard";
import { SkillberthError } from "@skillberth/schema";
import type { Context, Outcome } from "../../cli/command.js";
import { oneLine, style } from "../../cli/terminal.js";

export async function run(
  { skill, agent: agents }: { skill: string; agent?: string[] },
  context: Context,
): Promise<Outcome> {
  const asked = skill.startsWith("~") ? context.resolve(skill) : skill;
  const check = await checkSkill(context.workspace, asked, { agents, dryRun: context.dryRun });
  const refused = check.skills.find(({ allowed }) => !allowed);
  const lines = check.skills.map(({ path, allowed, reason }) => {
    const word = allowed ? style.green("allowed") : style.red("refused");
    return `${word} ${oneLine(`${context.display(path)}${allowed ? `: ${reason}` : ""}`)}`;
  });
  const unknown = `No folder has the name ${oneLine(skill)}, so the hook takes it for a built-in skill's and lets it go ahead.`;
  return {
    data: check,
    text: lines.length > 0 ? lines : unknown,
    error:
      refused &&
      new SkillberthError({
        kind: "refused",
        code: refused.code ?? "untrusted",
        message: oneLine(refused.reason),
        hint: refused.hint,
      }),
  };
}
