import { countCharacters } from "./text.js";

const MAX_NAME_LENGTH = 64;

/**
 * How a name breaks the specification's rule, or null. The reference validator takes letters of
 * any script; uploads take only ASCII.
 */
export function nameProblem(name: string, { ascii = false } = {}): string | null {
  const normal = name.normalize("NFKC");
  const length = countCharacters(normal);
  if (length === 0) return "is empty";
  if (length > MAX_NAME_LENGTH) return `has ${length} characters; the limit is ${MAX_NAME_LENGTH}`;
  if (normal !== normal.toLowerCase()) return "has upper-case letters";
  const stray = (ascii ? /[^a-z0-9-]/u.exec(name) : /[^\p{L}\p{N}-]/u.exec(normal))?.[0];
  if (stray !== undefined) {
    return `holds ${JSON.stringify(stray)}; only ${ascii ? "a-z" : "letters"}, digits and hyphens are allowed`;
  }
  if (normal.startsWith("-") || normal.endsWith("-")) return "starts or ends with a hyphen";
  if (normal.includes("--")) return "has two hyphens in a row";
  return null;
}

/** The nearest valid name, or null when the text has no letter or digit to keep. */
export function suggestName(text: string, { ascii = false } = {}): string | null {
  const letters = ascii ? text.normalize("NFKD").replace(/\p{M}/gu, "") : text.normalize("NFKC");
  const hyphenated = letters.toLowerCase().replace(ascii ? /[^a-z0-9]+/g : /[^\p{L}\p{N}]+/gu, "-");
  return [...hyphenated].slice(0, MAX_NAME_LENGTH).join("").replace(/^-|-$/g, "") || null;
}
