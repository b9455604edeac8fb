import { nameProblem, suggestName, usage } from "@skillberth/schema";
import { TYPE_FOLDERS } from "@skillberth/workspace";

const WINDOWS_DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)$/;

/** Refuses a bad name with a suggestion. It is never changed on the user's behalf. */
export function checkName(name: string, type: string): void {
  const problem = problemWith(name, type);
  if (problem === null) return;
  const near = suggestName(name);
  const suggestion = [near, near && `${near}-${type}`].find(
    (candidate) => candidate && problemWith(candidate, type) === null,
  );
  throw usage(
    "name-invalid",
    `The name ${JSON.stringify(name)} ${problem}.`,
    suggestion ? `Try ${suggestion}.` : "Use lower-case letters, digits and single hyphens.",
  );
}

function problemWith(name: string, type: string): string | null {
  if (WINDOWS_DEVICE.test(name)) return "cannot be a file on Windows";
  if (type === "skill" && name === TYPE_FOLDERS.partner) return "is the folder of partner skills";
  // A file called skill.md would turn its whole folder into one skill.
  if (type === "workflow" && /^(skill|readme)$/.test(name)) return "means something else as a file";
  // Python can import a module only if its name has no hyphen.
  const problem = nameProblem(type === "tool" ? name.replaceAll("_", "-") : name);
  return problem ?? (name === name.normalize("NFKC") ? null : "has look-alike or split characters");
}
