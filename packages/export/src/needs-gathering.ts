import { posix } from "node:path";
import { entryFileOf, type SkillTree } from "@skillberth/bundle";
import { decodeText, readHeader } from "@skillberth/schema";
import { Places } from "./gather/resolve.js";
import { isFirm, parentOf, type Reference } from "./scan/reference.js";
import { Scans, scannerFor } from "./scan/scan-file.js";

const MAY_REACH_OUT = /\.\.[/\\"']|CLAUDE_PLUGIN_ROOT|sys\.path|parents\[/;

/**
 * The files of a skill that rely on something outside its folder, which a plain copy would lose.
 * It reads the tree alone, so it cannot tell whether the source has what they ask for.
 * SKILL.md is looked at first, and the search ends once `most` files are found.
 */
export async function needsGathering(
  tree: SkillTree,
  { most = Number.POSITIVE_INFINITY } = {},
): Promise<string[]> {
  const paths = tree.files.map(({ path }) => path);
  const places = new Places(paths);
  const scans = new Scans();
  const needy: string[] = [];

  const entry = entryFileOf(tree);
  for (const file of tree.files.toSorted((a, b) => Number(b === entry) - Number(a === entry))) {
    if (needy.length >= most) break;
    const leaves = (reference: Reference): boolean => {
      const { anchor, path } = reference;
      const start = anchor === "skill" ? "" : parentOf(file.path);
      const isOutside = anchor === "plugin" || posix.join(start, path).startsWith("..");
      return isOutside && !places.resolve(reference, file.path);
    };
    const mayLeave = scannerFor(file) !== null && MAY_REACH_OUT.test(decodeText(file.bytes).text);
    const scan = mayLeave
      ? await scans.of(file, false, ({ references }) => !references.some(leaves))
      : null;
    if (
      scan?.references.some((reference) => isMeant(reference) && leaves(reference)) ||
      (file === entry && lacksDeclared(file.bytes, paths))
    ) {
      needy.push(file.path);
    }
  }
  return needy;
}

/** A command's `../x` counts only where it names a file; `cd ../app` is about the user's folders. */
function isMeant(reference: Reference): boolean {
  const { kind, path } = reference;
  if (isFirm(reference) || kind === "search") return true;
  return kind === "path" ? /\w/.test(path) : kind === "mention" && /[^./]\.\w+$/.test(path);
}

function lacksDeclared(entry: Buffer, paths: readonly string[]): boolean {
  if (!entry.includes("dependencies")) return false;
  const { tools, services, workflows } = readHeader(entry).header.dependencies;
  const names = new Set(
    paths.flatMap((path) => path.split("/")).flatMap((name) => [name, posix.parse(name).name]),
  );
  return [...tools, ...services, ...workflows].some((name) => !names.has(posix.basename(name)));
}
