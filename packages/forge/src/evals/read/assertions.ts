import { pathProblem } from "@skillberth/bundle";
import { messageOf } from "@skillberth/schema";
import { type Assertion, compilePattern } from "../case.js";
import type { Field } from "./field.js";

/** Each can be turned round with `not_`. */
const CHECKS = new Map<string, "phrase" | "pattern" | "file">([
  ["contains", "phrase"],
  ["contains_phrase", "phrase"],
  ["contains_pattern", "pattern"],
  ["file_exists", "file"],
]);

/** A sentence is for the agent to grade. An object with a `type` is for code to check. */
export function readAssertion(field: Field): Assertion | null {
  if (field.type !== "object") {
    const text = field.text();
    return text === null ? null : { kind: "prose", text };
  }
  const text = field.get("text", "description", "name")?.text() ?? null;
  const type = field.get("type")?.text() ?? null;
  const kind = CHECKS.get(type?.replace(/^not_/, "") ?? "");
  field.all("id");
  const assertion = kind
    ? readCheck(field, kind, !type?.startsWith("not_"))
    : readProse(field, text, type);
  field.reportUnread();
  return assertion && { ...assertion, text: text ?? assertion.text };
}

function readProse(field: Field, text: string | null, type: string | null): Assertion | null {
  const types = `The types are ${[...CHECKS.keys()].join(", ")}, and each of them after not_.`;
  if (text === null) {
    const message = "This assertion has neither a text nor a type that code can check.";
    return field.report("error", "eval-assertion-invalid", message, types);
  }
  if (type !== null) {
    const message = `Code cannot check the type "${type}", so the agent grades its text.`;
    field.report("warning", "eval-type-unknown", message, types);
  }
  return { kind: "prose", text };
}

function readCheck(
  field: Field,
  kind: "phrase" | "pattern" | "file",
  wanted: boolean,
): Assertion | null {
  const invalid = (message: string, remedy: string): null =>
    field.report("error", "eval-assertion-invalid", message, remedy);
  const file = field.get("file", "path")?.text()?.replace(/^\.\//, "") ?? null;
  if (file !== null && pathProblem(file) !== null) {
    return invalid(
      `${file} is no path within the project.`,
      "Give a relative path with forward slashes.",
    );
  }
  if (kind === "file") {
    if (file === null) return invalid("This assertion names no file.", 'Add "file".');
    return { kind, wanted, file, text: `${file} ${wanted ? "exists" : "does not exist"}` };
  }

  const sought = field.get(kind, "value")?.text() ?? null;
  if (sought === null) return invalid(`This assertion has no ${kind}.`, `Add "${kind}".`);
  try {
    if (kind === "pattern") compilePattern(sought);
  } catch (error) {
    return invalid(`${messageOf(error)}.`, "Write it as a JavaScript regular expression.");
  }
  const shown = kind === "pattern" ? `/${sought}/` : `"${sought}"`;
  const text = `${file ?? "The answer"} ${wanted ? "contains" : "does not contain"} ${shown}`;
  return { kind, wanted, sought, file, text };
}
