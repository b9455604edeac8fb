import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { closestMatch, isRecord, SkillberthError } from "@skillberth/schema";
import { type Scope, transactAt, type Workspace } from "@skillberth/workspace";
import { askModule, type Host } from "./child.js";
import {
  type Consent,
  consentFolder,
  copyFolder,
  type Extension,
  type Operation,
  readConsent,
  stageConsent,
  stageCopy,
} from "./consent.js";
import { HOOK_EVENTS } from "./hooks.js";
import { type Scan, type ScannedEntry, scanExtensions } from "./scan.js";

/** A scope's handlers and hooks against the consent on record. Making it runs none of them. */
export interface ReloadPlan extends Scan {
  scope: Scope;
  entries: (ScannedEntry & { state: "new" | "changed" | "unchanged" })[];
  /** Whether `applyReload` would let bytes run that have no consent yet. */
  needsConsent: boolean;
  previous: Consent | null;
}

export interface ReloadOptions {
  /** The commands that no handler may replace. */
  reserved: ReadonlySet<string>;
  reason?: string;
}

interface Description {
  description: string;
  operations: Operation[];
  functions: string[];
}

const LOAD_TIMEOUT_SECONDS = 10;
const WORD = /^[a-z]\w*(-[a-z0-9]\w*)*$/i;
/** Every command has these, and a leading `no-` means negation. */
const TAKEN_OPTION = /^(json|yes|dry-run|dryRun|help|args|no-.*)$/;

export function planReload(workspace: Workspace, scope: Scope): ReloadPlan {
  const scan = scanExtensions(scope);
  let previous: Consent | null = null;
  try {
    previous = readConsent(workspace, scope);
  } catch (error) {
    // A damaged record grants nothing, and this is the command that replaces it.
    const damaged = error instanceof SkillberthError && error.code === "consent-corrupt";
    if (damaged) scan.skipped.push({ file: "consent.json", reason: error.message });
    else if (scan.entries.length > 0) throw error;
  }
  const entries = scan.entries.map((entry): ReloadPlan["entries"][number] => {
    const known = previous?.extensions.find(({ file }) => file === entry.file);
    const state = !known ? "new" : known.digest === entry.digest ? "unchanged" : "changed";
    return { ...entry, state };
  });
  const needsConsent = entries.some(({ state }) => state !== "unchanged");
  return { ...scan, scope, entries, needsConsent, previous };
}

/** Records consent to the plan's bytes, and loads each module to learn what it offers. */
export async function applyReload(
  workspace: Workspace,
  host: Host,
  { scope, tree, entries, previous, needsConsent }: ReloadPlan,
  { reserved, reason }: ReloadOptions,
): Promise<Extension[]> {
  if (entries.length === 0 && !previous) return [];
  return transactAt(workspace, consentFolder(workspace, scope), async (transaction) => {
    if (entries.length === 0) {
      stageConsent(transaction, workspace, scope, null);
      return [];
    }
    const copy = copyFolder(workspace, scope, tree.digest);
    // A change of its own, since the modules are loaded from it. It grants nothing without the record.
    await transactAt(workspace, copy, (copying) => stageCopy(copying, copy, tree));

    const extensions: Extension[] = [];
    for (const { state, ...entry } of entries) {
      const known = previous?.extensions.find(({ file }) => file === entry.file);
      const clash = clashOf(entry, extensions, reserved);
      if (clash) extensions.push(broken(entry, clash));
      else if (state === "unchanged" && known?.problem === null) extensions.push(known);
      else extensions.push(await load(workspace, host, copy, entry));
    }
    const given =
      previous && !needsConsent ? previous : { time: workspace.now().toISOString(), reason };
    const about = {
      folder: scope.stateDir,
      digest: tree.digest,
      time: given.time,
      reason: given.reason,
    };
    stageConsent(transaction, workspace, scope, { formatVersion: 1, ...about, extensions });
    return extensions;
  });
}

function clashOf(
  { kind, name }: ScannedEntry,
  earlier: readonly Extension[],
  reserved: ReadonlySet<string>,
): string | null {
  if (kind !== "handler") return null;
  if (reserved.has(name)) return `${name} is a built-in command, which a handler cannot replace`;
  const twin = earlier.find((other) => other.kind === kind && other.name === name);
  return twin ? `${twin.file} has the same name` : null;
}

async function load(
  workspace: Workspace,
  host: Host,
  copy: string,
  entry: ScannedEntry,
): Promise<Extension> {
  const module = join(copy, entry.file);
  const reply = await askModule(
    workspace,
    host,
    module,
    { action: "describe" },
    LOAD_TIMEOUT_SECONDS,
  );
  if ("failure" in reply) return broken(entry, explainLoading(reply.failure, copy));
  if (!isRecord(reply.result)) return broken(entry, "it ended the process while it was loading");

  const { description, operations, functions } = reply.result as unknown as Description;
  const sound = { ...entry, description, operations: [], events: [], problem: null };
  if (entry.kind === "handler") {
    const problem = problemWith(operations);
    return problem ? broken(entry, problem) : { ...sound, operations };
  }
  const events = functions.filter((name) => HOOK_EVENTS.includes(name));
  const slip = functions.find((name) => name.startsWith("after") && !events.includes(name));
  if (slip === undefined && events.length > 0) return { ...sound, events };
  const meant = slip && closestMatch(slip, HOOK_EVENTS);
  const cause = slip
    ? `there is no event called ${slip}`
    : "it exports no function named after an event";
  return broken(
    entry,
    `${cause}; ${meant ? `did you mean ${meant}?` : `they are ${HOOK_EVENTS.join(", ")}`}`,
  );
}

function problemWith(operations: readonly Operation[]): string | null {
  if (operations.length === 0) return "it exports no `operations`";
  for (const { name, options } of operations) {
    if (name === "help" || !WORD.test(name)) return `an operation cannot be called "${name}"`;
    const taken = options.find(
      (option) => TAKEN_OPTION.test(option.name) || !WORD.test(option.name),
    );
    if (taken) return `${name} cannot have an option called "${taken.name}"`;
  }
  return null;
}

/** Node names the copy, which the author has never seen. */
function explainLoading(failure: string, copy: string): string {
  const text = failure
    .replaceAll(`${pathToFileURL(copy).href}/`, "")
    .replaceAll(join(copy, "/"), "");
  return /^Cannot find (module|package)/.test(text)
    ? `${text}. Only Node's own modules and files below handlers/ and hooks/ can be imported`
    : text;
}

function broken(entry: ScannedEntry, problem: string): Extension {
  return { ...entry, description: "", operations: [], events: [], problem };
}
