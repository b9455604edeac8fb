import { posix } from "node:path";
import {
  createFile,
  isWithin,
  pathProblem,
  type SkillFile,
  type SkillTree,
} from "@skillberth/bundle";
import { type Assertion, type Case, EVALS_FOLDER } from "../case.js";
import { readAssertion } from "./assertions.js";
import type { Field } from "./field.js";

export const PROMPT_KEYS = ["prompt", "question", "query"];

export interface Subject {
  tree: SkillTree;
  /** What the file calls the skill. */
  names: readonly string[];
  /** The folder of the eval file. */
  folder: string;
}

export function readCase(field: Field, number: number, subject: Subject): Case | null {
  const prompt = field.get(...PROMPT_KEYS)?.text();
  if (!prompt) {
    return field.report(
      "error",
      "eval-prompt-missing",
      `Case ${number} has no prompt.`,
      'Make it an object with a "prompt".',
    );
  }
  const id = field.get("id", "name")?.text() ?? String(number);
  const expected = field.get("expected_output", "ground_truth")?.text() ?? null;
  const stated: Assertion[] = [
    ...itemsAt(field, "assertions", "expectations", "expected_behavior", "checks").flatMap(
      (item) => readAssertion(item) ?? [],
    ),
    ...(field.get("must_not")?.texts() ?? []).map((text) => prose(`It does not do this: ${text}`)),
  ];
  if (stated.length === 0 && expected !== null) stated.push(prose(expected));
  const uses = itemsAt(field, "expected_script", "expected_references").flatMap(
    (item) => readUse(item, subject) ?? [],
  );
  const assertions = [...readTrigger(field, subject), ...uses, ...stated];
  if (assertions.length === 0) {
    field.report("error", "eval-case-empty", `Case ${id} checks nothing.`, "Add an assertion.");
  }

  const inputs = itemsAt(field, "files").flatMap((item) => readInput(item, subject) ?? []);
  const files = new Map(inputs.flatMap((input) => input.files).map((file) => [file.path, file]));
  field.all("description");
  field.reportUnread();
  return {
    id,
    prompt,
    expected,
    inputs: inputs.map(({ path }) => path),
    files: [...files.values()],
    assertions,
  };
}

const prose = (text: string): Assertion => ({ kind: "prose", text });

function itemsAt(field: Field, ...keys: string[]): Field[] {
  return field.all(...keys).flatMap((list) => list.items());
}

/** A case is for its own skill, unless it says otherwise. */
function readTrigger(field: Field, { names }: Subject): Assertion[] {
  const isThis = (name: string | null): boolean => name !== null && names.includes(name);
  const stated = field.get("should_trigger")?.flag() ?? null;
  const skill = field.get("expected_skill");
  const acceptable = field.get("acceptable_skills")?.texts() ?? [];
  if (stated === null && acceptable.length > 1 && acceptable.some(isThis)) return [];
  const wanted = stated ?? (skill ? isThis(skill.text()) : true);
  return [{ kind: "trigger", wanted, text: `The skill is ${wanted ? "" : "not "}triggered` }];
}

/** Files give the path from the skill, from the repository's top, or only the name. */
function readUse(field: Field, { tree }: Subject): Assertion | null {
  const written = field.text();
  // As a Python program writes null.
  if (written === null || written === "None") return null;
  const shipped = tree.files
    .map(({ path }) => path)
    .filter((path) => !isWithin(EVALS_FOLDER, path));
  const path =
    shipped.find((one) => one === written) ??
    shipped.find((one) => one.endsWith(`/${written}`) || written.endsWith(`/${one}`));
  if (path) return { kind: "use", path, text: `${path} is used` };
  const message = `${written} is not among the files that an agent gets, so its use is not checked.`;
  return field.report(
    "warning",
    "eval-use-unchecked",
    message,
    `Name a file of the skill outside ${EVALS_FOLDER}/.`,
  );
}

/** A file or a folder, from the skill or else from the eval file. It keeps the path as written. */
function readInput(
  field: Field,
  { tree, folder }: Subject,
): { path: string; files: SkillFile[] } | null {
  const written = field.text();
  if (written === null) return null;
  const path = posix.normalize(written.normalize("NFC").replaceAll("\\", "/")).replace(/\/$/, "");
  for (const base of pathProblem(path) === null ? ["", `${folder}/`] : []) {
    const files = tree.files
      .filter((file) => isWithin(base + path, file.path))
      .map((file) => createFile(file.path.slice(base.length), file.bytes, file.executable));
    if (files.length > 0) return { path, files };
  }
  return field.report(
    "error",
    "eval-file-missing",
    `The input ${written} is not in the skill.`,
    "Add it, and give its path from the skill's folder.",
  );
}
