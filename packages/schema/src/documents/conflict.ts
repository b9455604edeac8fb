/** The whole file as each side of a merge has it, with what git merged by itself in all of them. */
export interface ConflictSides {
  ours: string;
  theirs: string;
  /** Null unless git was set to write the common ancestor too, as with `diff3`. */
  base: string | null;
}

type Section = "shared" | "ours" | "base" | "theirs";

/** For each section, the markers that end it and the section that each opens. */
const NEXT: Record<Section, Record<string, Section>> = {
  shared: { "<": "ours" },
  ours: { "|": "base", "=": "theirs" },
  base: { "=": "theirs" },
  theirs: { ">": "shared" },
};

const MARKER = /^([<|=>])\1{6}(?:\s|$)/;

/**
 * Takes apart a file that holds git's conflict markers. Null when it has none, or when they do not
 * pair up.
 *
 * @internal
 */
export function conflictSides(text: string): ConflictSides | null {
  const sides = { ours: "", base: "", theirs: "" };
  const opened = { shared: 0, ours: 0, base: 0, theirs: 0 };
  let section: Section = "shared";

  for (const line of text.split(/(?<=\n)/)) {
    const marker = MARKER.exec(line)?.[1];
    if (marker) {
      const next: Section | undefined = NEXT[section][marker];
      if (!next) return null;
      section = next;
      opened[section]++;
    } else if (section === "shared") {
      for (const side of ["ours", "base", "theirs"] as const) sides[side] += line;
    } else {
      sides[section] += line;
    }
  }
  if (section !== "shared" || opened.ours === 0) return null;
  return { ...sides, base: opened.base === opened.ours ? sides.base : null };
}
