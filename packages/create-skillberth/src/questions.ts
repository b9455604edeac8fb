import { isCancel, select, text } from "@clack/prompts";
import { checkName } from "@skillberth/scaffold";
import { SkillberthError, usage } from "@skillberth/schema";

export interface Answers {
  folder?: string;
  description?: string;
  author?: string;
  skill?: string;
  ci?: string;
  registry?: string;
}

const HOSTS = [
  { value: "github", label: "GitHub Actions" },
  { value: "gitlab", label: "GitLab CI" },
  { value: "both", label: "Both" },
  { value: "none", label: "None" },
];

/** Asks for whatever `given` lacks. */
export async function ask(given: Answers): Promise<Answers> {
  return {
    folder: given.folder ?? (await line("Folder", "my-skills")),
    description: given.description ?? (await line("What is it for?")),
    author: given.author ?? (await line("Author of new skills (empty: each person's git name)")),
    skill: given.skill ?? (await line("Name of the first skill", "hello", nameFault)),
    ci: given.ci ?? answered(await select({ message: "Continuous integration", options: HOSTS })),
    registry:
      given.registry ??
      (await line("Registry, such as npm:@team (empty: a branch of the repository)")),
  };
}

async function line(
  message: string,
  fallback = "",
  fault?: (typed: string) => string | undefined,
): Promise<string> {
  const validate = (typed?: string): string | undefined => (typed ? fault?.(typed) : undefined);
  return answered(await text({ message, placeholder: fallback, defaultValue: fallback, validate }));
}

function nameFault(name: string): string | undefined {
  try {
    checkName(name, "skill");
    return undefined;
  } catch (error) {
    if (!(error instanceof SkillberthError)) throw error;
    return `${error.message} ${error.hint}`;
  }
}

function answered(answer: string | symbol): string {
  if (!isCancel(answer)) return String(answer);
  const hint = "Run it again, with -y to take the defaults.";
  throw usage("cancelled", "Nothing was written.", hint);
}
