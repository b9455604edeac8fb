import { posix } from "node:path";
import { entryFileOf, parentOf, type SkillFile, type SkillTree } from "@skillberth/bundle";
import { decodeText, holdsText, readHeader } from "@skillberth/schema";
import { basesFor, Places } from "./gather/resolve.js";
import { isFirm, type Reference } from "./scan/reference.js";
import { Scans, scannerFor } from "./scan/scan-file.js";

export interface GatheringQuestion {
  /** The search ends once so many files are found. SKILL.md is looked at first. */
  most?: number;
  /**
   * Whether the source has something at a path from the skill's folder that the copy will lack.
   * Without it, every reference that looks meant counts, even one that is broken at the source.
   */
  isLeftBehind?(path: string): boolean;
}

const MAY_REACH_OUT =
  /(?<!\.)\.\.[/\\"']|CLAUDE_PLUGIN_ROOT|parents\[|\.parent\.parent\b|dirname\([\w.]*dirname\(|pardir/;
/** Where the root of a skill's plugin may lie. */
const PLUGIN_ROOTS = ["../..", "../../..", "..", "."];

/** The files of a skill that rely on something outside its folder, which a plain copy would lose. */
export async function needsGathering(
  tree: SkillTree,
  { most = Number.POSITIVE_INFINITY, isLeftBehind }: GatheringQuestion = {},
): Promise<string[]> {
  const paths = tree.files.map(({ path }) => path);
  const places = new Places(paths);
  const scans = new Scans();

  const isLost = (reference: Reference, file: string): boolean => {
    const outside = placesOutside(reference, file);
    if (outside.length === 0 || places.resolve(reference, file)) return false;
    return isLeftBehind ? outside.some(isLeftBehind) : looksMeant(reference, file);
  };
  const losesAny = async (file: SkillFile): Promise<boolean> => {
    if (!scannerFor(file) || !MAY_REACH_OUT.test(decodeText(file.bytes).text)) return false;
    const loses = ({ references }: { references: Reference[] }): boolean =>
      references.some((reference) => isLost(reference, file.path));
    return loses(await scans.of(file, false, (skimmed) => !loses(skimmed)));
  };

  const needy: string[] = [];
  const entry = entryFileOf(tree);
  for (const file of tree.files.toSorted((a, b) => Number(b === entry) - Number(a === entry))) {
    if (needy.length >= most) break;
    if ((file === entry && lacksDeclared(file.bytes, paths)) || (await losesAny(file)))
      needy.push(file.path);
  }
  return needy;
}

/** The paths from the skill's folder that a reference may mean, and that the copy cannot reach. */
function placesOutside(reference: Reference, file: string): string[] {
  const { kind, anchor, path, candidates = [path] } = reference;
  const namesNothing = kind !== "search" && !isFirm(reference) && !/\w/.test(path);
  if (kind === "waypoint" || namesNothing || (anchor !== "plugin" && !path.includes("..")))
    return [];
  const from = (base: string): string[] => candidates.map((one) => posix.join(base, one));
  if (anchor === "plugin") return PLUGIN_ROOTS.flatMap(from);
  return basesFor(reference, { file: [parentOf(file)], skill: "" })
    .flatMap(from)
    .filter((place) => place.startsWith(".."));
}

/** A command's `../x` counts only where it names a file; `cd ../app` is about the user's folders. */
function looksMeant(reference: Reference, file: string): boolean {
  const { kind, anchor, path } = reference;
  if (anchor === "any" && !posix.join(parentOf(file), path).startsWith("..")) return false;
  if (isFirm(reference) || kind === "search" || kind === "path") return true;
  return kind === "mention" && /[^./]\.\w+$/.test(path);
}

function lacksDeclared(entry: Buffer, paths: readonly string[]): boolean {
  if (!holdsText(entry, "dependencies")) return false;
  const { tools, services, workflows } = readHeader(entry).header.dependencies;
  const names = new Set(
    paths.flatMap((path) => path.split("/")).flatMap((name) => [name, posix.parse(name).name]),
  );
  return [...tools, ...services, ...workflows].some((name) => !names.has(posix.basename(name)));
}
