import { entryFileOf } from "@skillberth/bundle";
import { SkillberthError } from "@skillberth/schema";
import { readCatalogue } from "../catalogue/read.js";
import { type Shelf, warnOfSkipped } from "../shelf.js";
import { recordLoad } from "../usage/counts.js";
import { envelope } from "./envelope.js";
import { Gate, type Standing } from "./gate.js";

export interface LoadOptions {
  /** A model is refused skills that only a person may invoke. Default `person`. */
  by?: "person" | "model";
}

export interface ServedSkill {
  name: string;
  dir: string;
  /** Below the header. */
  body: string;
  /** Its other files, relative to `dir`. */
  files: string[];
  /** Of the bytes that policy judged, which are those served. */
  digest: string;
  /** Of its entry file, as `save` takes it. */
  hash: string;
  standing: Standing;
  /** What a reader should know of an unmanaged or drifted skill. */
  label: string | null;
  /** The tool result: all of the above within `<skill-loaded>`. */
  content: string;
  /** False on a dry run, and when the database cannot be written. */
  counted: boolean;
}

const LABELS: Partial<Record<Standing, string>> = {
  drifted: "This skill has drifted: its files were changed after it was installed.",
  unmanaged: "This skill is unmanaged: Skillberth did not install it on this machine.",
};

export async function loadSkill(
  shelf: Shelf,
  name: string,
  { by = "person" }: LoadOptions,
): Promise<ServedSkill> {
  const [catalogue, gate] = await Promise.all([readCatalogue(shelf), Gate.open(shelf)]);
  if (!catalogue.find(name)) {
    const disabled = gate.disabled(name);
    if (disabled) throw disabled;
    warnOfSkipped(shelf, catalogue);
  }
  const skill = catalogue.get(name);
  if (skill.broken) {
    throw new SkillberthError({
      kind: "unsafe",
      code: "skill-broken",
      message: `${skill.entry} cannot be loaded: ${skill.reason}`,
      hint: skill.diagnostics.find(({ severity }) => severity === "error")?.remedy ?? "",
    });
  }

  const { tree, reading, standing, refusal } = gate.inspect(skill);
  if (refusal) throw refusal;
  if (by === "model" && skill.manualOnly) {
    throw new SkillberthError({
      kind: "refused",
      code: "manual-only",
      message: `${skill.name} sets disable-model-invocation, so only a person may load it.`,
      hint: "Ask the user to load it.",
    });
  }

  const entry = entryFileOf(tree);
  const contents = {
    name: skill.name,
    dir: skill.dir,
    body: reading.body.replace(/\r\n?/g, "\n"),
    files: tree.files.filter((file) => file !== entry).map(({ path }) => path),
    label: LABELS[standing] ?? null,
  };
  const counted = await recordLoad(shelf, skill);
  return {
    ...contents,
    digest: tree.digest,
    hash: entry?.sha256 ?? "",
    standing,
    content: envelope(contents),
    counted,
  };
}
