import type { AnchoredPath, Facts } from "@skillberth/syntax";
import { toMention } from "./markdown.js";
import { placeOf, type Reference, type Scan } from "./reference.js";
import { markWaypoints } from "./waypoints.js";

/** Both bash and plain sh can say this. */
const OWN_FOLDER = `$(dirname "\${BASH_SOURCE:-$0}")`;
const ASSIGNED_AT_TOP = /(?:^|\n)(?:readonly |export )?(\w+)=$/;
const PLAIN_PATH = /^[\w.][\w./@+-]*$/;

export function shellScan({ commands, paths, literals }: Facts, text: string): Scan {
  const written = commands.flatMap(({ nodes: [program, first] }) =>
    program?.kind === "text" ? { program: program.text, first } : [],
  );
  const sourced = written.flatMap(({ program, first }) =>
    first && (program === "source" || program === ".") ? first : [],
  );

  // Set before any `cd`, such a variable stays right where `dirname "$0"` would not.
  let here = OWN_FOLDER;
  const computed = paths.map((path) => {
    const isSourced = sourced.some(({ from }) => from === path.from);
    const reference = toReference(path, isSourced ? "import" : "path", here);
    if (here === OWN_FOLDER && path.anchor === "file" && path.path === "." && !path.prefix) {
      const variable = ASSIGNED_AT_TOP.exec(
        text.slice(Math.max(path.from - 80, 0), path.from),
      )?.[1];
      if (variable) here = `\${${variable}}`;
    }
    return reference;
  });
  const mentions = [...new Set([...literals, ...sourced])].flatMap((word) => {
    if (word.kind !== "text" || !PLAIN_PATH.test(word.text)) return [];
    const offset = text.slice(word.from, word.to).indexOf(word.text);
    return offset < 0 ? [] : toMention(word.text, word.from + offset);
  });

  const references = [...computed, ...mentions].sort((left, right) => left.from - right.from);
  const programs = written
    .map(({ program }) => program)
    .filter((name) => /^[a-z][a-z\d+-]*[\d.]*$/.test(name));
  return { references: markWaypoints(references), uses: { programs } };
}

function toReference(path: AnchoredPath, kind: "import" | "path", here: string): Reference {
  const spell: Reference["spell"] = ({ fromFile }) =>
    `"${quoted(path.prefix)}${here}/${quoted(fromFile)}${path.endsInSlash ? "/" : ""}"`;
  return { ...placeOf(path), kind, spell };
}

function quoted(text: string): string {
  return text.replace(/["$`\\]/g, "\\$&");
}
