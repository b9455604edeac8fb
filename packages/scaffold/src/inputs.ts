import { advise, closestMatch, next, usage } from "@skillberth/schema";

export type InputValue = string | number | boolean | string[];

export interface InputDeclaration {
  /** `names` is a list whose items are safe as file names. */
  type: "text" | "integer" | "boolean" | "choice" | "list" | "names";
  description?: string;
  choices?: string[];
  /** An input without a default is required. */
  default?: InputValue;
}

const FILE_NAME = /^[\p{L}\p{N}](?:[\p{L}\p{N}._-]{0,98}[\p{L}\p{N}])?$/u;

/** Gives every declared input a value of its type. Text, as typed after `--set`, is converted. */
export function resolveInputs(
  declared: Readonly<Record<string, InputDeclaration>>,
  given: Readonly<Record<string, InputValue>>,
): Record<string, unknown> {
  const names = Object.keys(declared);
  const unknown = Object.keys(given).find((name) => !names.includes(name));
  if (unknown !== undefined) {
    const meant = closestMatch(unknown, names);
    throw usage(
      "input-unknown",
      `The template has no input called ${JSON.stringify(unknown)}.`,
      meant ? `Did you mean ${meant}?` : `Its inputs are: ${names.join(", ") || "none"}.`,
    );
  }

  const values = Object.entries(declared).map(([name, input]) => {
    const value = Object.hasOwn(given, name) ? given[name] : input.default;
    const hint = advise`Give it with ${next("repeat", { set: `${name}=VALUE` })}. It takes ${expectation(input)}.`;
    if (value === undefined) {
      const about = input.description ? ` ${input.description}` : "";
      throw usage("input-missing", `The template needs the input "${name}".${about}`, hint);
    }
    const typed = convert(value, input);
    if (typed !== null) return [name, typed];
    throw usage("input-invalid", `"${name}" cannot be ${JSON.stringify(value)}.`, hint);
  });
  const resolved = Object.fromEntries(values);
  return { ...resolved, is: choiceFlags(declared, resolved) };
}

/** Mustache cannot compare, so each choice is also a flag: `is.language.python`. */
function choiceFlags(
  declared: Readonly<Record<string, InputDeclaration>>,
  values: Readonly<Record<string, InputValue>>,
): Record<string, Record<string, boolean>> {
  const choices = Object.keys(declared).filter((name) => declared[name]?.type === "choice");
  return Object.fromEntries(choices.map((name) => [name, { [String(values[name])]: true }]));
}

function convert(value: InputValue, { type, choices = [] }: InputDeclaration): InputValue | null {
  const text = String(value).trim();
  switch (type) {
    case "text":
      return String(value);
    case "integer":
      return /^-?\d{1,15}$/.test(text) ? Number(text) : null;
    case "boolean":
      return /^(true|yes)$/i.test(text) || (/^(false|no)$/i.test(text) ? false : null);
    case "choice":
      return choices.find((choice) => choice.toLowerCase() === text.toLowerCase()) ?? null;
    case "list":
    case "names": {
      const items = (Array.isArray(value) ? value : text.split(",")).map((item) => item.trim());
      const distinct = [...new Set(items)].filter((item) => item !== "");
      return type === "list" || distinct.every((item) => FILE_NAME.test(item)) ? distinct : null;
    }
  }
}

function expectation({ type, choices = [] }: InputDeclaration): string {
  return {
    text: "any text",
    integer: "a whole number",
    boolean: "true or false",
    choice: `one of ${choices.join(", ")}`,
    list: "items between commas",
    names: "names between commas, each of letters, digits, dots, hyphens and underscores",
  }[type];
}
