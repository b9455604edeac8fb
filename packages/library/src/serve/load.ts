import { entryFileOf } from "@skillberth/bundle";
import { hintOf, refused, unsafe } from "@skillberth/schema";
import type { State } from "@skillberth/standing";
import type { TrustClass } from "@skillberth/trust";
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
  state: State;
  standing: Standing;
  trust: TrustClass;
  /** What a reader should know of an unmanaged or drifted skill. */
  label: string | null;
  /** The tool result: all of the above within `<skill-loaded>`. */
  content: string;
  /** False on a dry run, and when the database cannot be written. */
  counted: boolean;
}

const UNMANAGED = "This skill is unmanaged: Skillberth did not install it on this machine.";
const LABELS: Partial<Record<State, string>> = {
  edited: "This skill has drifted: its files were changed after it was installed.",
  stale: "This skill is stale: the lock wants another version of it.",
  removed: "This skill has been removed from the lock, and its folder is still here.",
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
    const fault = skill.diagnostics.find(({ severity }) => severity === "error");
    throw unsafe(
      "skill-broken",
      `${skill.entry} cannot be loaded: ${skill.reason}`,
      fault ? hintOf(fault) : "",
    );
  }

  const { tree, reading, state, standing, refusal, classify } = gate.inspect(skill);
  if (refusal) throw refusal;
  if (by === "model" && skill.manualOnly) {
    throw refused(
      "manual-only",
      `${skill.name} sets disable-model-invocation, so only a person may load it.`,
      "Ask the user to load it.",
    );
  }

  const entry = entryFileOf(tree);
  const contents = {
    name: skill.name,
    dir: skill.dir,
    body: reading.body.replace(/\r\n?/g, "\n"),
    files: tree.files.filter((file) => file !== entry).map(({ path }) => path),
    label: standing === "unmanaged" ? UNMANAGED : (LABELS[state] ?? null),
  };
  const counted = await recordLoad(shelf, skill);
  return {
    ...contents,
    digest: tree.digest,
    hash: entry?.sha256 ?? "",
    state,
    standing,
    trust: await classify(),
    content: envelope(contents),
    counted,
  };
}
