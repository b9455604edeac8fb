// One of an agent's files, and the change that leaves it with just the additions that are wanted.
import { dirname } from "node:path";
import { sha256 } from "@skillberth/bundle";
import { expandFolder, parseJsonc } from "@skillberth/discover";
import { type DecodedText, decodeText, encodeText, messageOf, unsafe } from "@skillberth/schema";
import {
  namesIn,
  nearestPresent,
  portableRelative,
  readIfPresent,
  type Scope,
  type Workspace,
} from "@skillberth/workspace";
import type { Adapter } from "../adapters/adapter.js";
import { hookLine, type Mode } from "../hook/line.js";
import {
  type Addition,
  holds,
  hookPaths,
  isTaken,
  type Text,
  withAddition,
  withoutAddition,
  withoutHooks,
} from "./additions.js";
import type { FileRecord, Mend, Switch } from "./record.js";

export interface FileChange {
  path: string;
  /** Null where there is no file. */
  before: Text;
  after: Text;
}

export interface Wanted {
  /** Undefined leaves the hooks as they are. */
  hooks?: Addition[];
  switches: Switch[];
}

export function hookFileOf(adapter: Adapter, workspace: Workspace, scope: Scope): string {
  return expandFolder(adapter.file[scope.kind], workspace, scope);
}

export function hooksFor(adapter: Adapter, scope: Scope["kind"], mode: Mode): Addition[] {
  const prefers = scope === "project" ? "project" : "path";
  return adapter.additions((gate) => hookLine(adapter, gate, { mode, prefers }));
}

export class SettingsFile {
  readonly text: Text;
  readonly #stored: DecodedText | null;

  constructor(
    readonly path: string,
    readonly record: FileRecord = {},
  ) {
    const bytes = readIfPresent(path);
    this.#stored = bytes && decodeText(bytes);
    this.text = this.#stored?.text ?? null;
  }

  /** Whether it holds any hook of ours. */
  get hasHooks(): boolean {
    return withoutHooks(this.text, this.#isOurs) !== this.text;
  }

  /** Whether it holds these hooks of ours, and no others. */
  hasOnly(hooks: readonly Addition[]): boolean {
    if (hooks.length === 0) return !this.hasHooks;
    if (!hooks.every((hook) => holds(this.text, hook))) return false;
    return this.#isOurs || hookPaths(this.text as string).length === hooks.length;
  }

  /** Throws unless an agent could read it. */
  check(): void {
    try {
      if (this.path.endsWith(".json") && this.text?.trim()) parseJsonc(this.text);
    } catch (error) {
      throw this.#unusable(error);
    }
  }

  /** Takes all of ours out and puts what is wanted in, so that no order of changes leaves a trace. */
  plan({ hooks, switches }: Wanted, scope: Scope): { after: Text; record: FileRecord } {
    const earlier = this.record.switches ?? [];
    const keepsHooks = hooks === undefined || this.hasOnly(hooks);
    const isSet = ({ addition }: Switch): boolean => holds(this.text, addition);
    const keepsSwitches =
      switches.length === earlier.length && [...switches, ...earlier].every(isSet);
    if (keepsHooks && keepsSwitches) return { after: this.text, record: this.record };

    this.check();
    try {
      const withoutSwitches = strip(this.text, earlier);
      const base = keepsHooks ? withoutSwitches : withoutHooks(withoutSwitches, this.#isOurs);
      const original = mended(withoutHooks(base, this.#isOurs), this.record.mend);
      const start = keepsHooks && this.hasHooks ? base : original;
      const ours = switches.filter(({ addition }) => !isTaken(start, addition));
      const additions = [...(keepsHooks ? [] : hooks), ...ours.map(({ addition }) => addition)];
      const after = additions.reduce<Text>(withAddition, start);

      const left = withoutHooks(strip(after, ours), this.#isOurs);
      const record = {
        switches: ours.length > 0 ? ours : undefined,
        mend: after === original ? undefined : mendOf(left, original),
        emptyFolder: after === original ? undefined : this.#emptyFolder(scope),
      };
      return { after, record };
    } catch (error) {
      throw this.#unusable(error);
    }
  }

  /** In the encoding that the file has. */
  encode(text: string): Buffer {
    return encodeText({ encoding: "utf-8", bom: false, ...this.#stored, text });
  }

  get #isOurs(): boolean {
    return /skillberth-guard\.\w+$/.test(this.path);
  }

  #emptyFolder({ root }: Scope): string | undefined {
    if (this.text !== null) return this.record.emptyFolder;
    const folder = nearestPresent(dirname(this.path));
    return namesIn(folder).length === 0 ? portableRelative(root, folder) : undefined;
  }

  #unusable(error: unknown): Error {
    const message = `${this.path} cannot be changed: ${messageOf(error)}.`;
    return unsafe(
      "settings-unusable",
      message,
      "Mend it or move it away. Nothing was changed.",
      error,
    );
  }
}

function strip(text: Text, switches: readonly Switch[]): Text {
  return switches.map(({ addition }) => addition).reduceRight(withoutAddition, text);
}

/** Only the part that differs is kept, since settings may hold secrets. */
function mendOf(left: Text, original: Text): Mend | undefined {
  if (left === original || original === null) return undefined;
  const now = left ?? "";
  const most = Math.min(now.length, original.length);
  let [from, tail] = [0, 0];
  while (from < most && now[from] === original[from]) from++;
  while (from + tail < most && now.at(-1 - tail) === original.at(-1 - tail)) tail++;
  const text = original.slice(from, original.length - tail);
  return { of: sha256(now), from, to: now.length - tail, text };
}

function mended(left: Text, mend: Mend | undefined): Text {
  const now = left ?? "";
  if (mend?.of !== sha256(now)) return left;
  return now.slice(0, mend.from) + mend.text + now.slice(mend.to);
}
