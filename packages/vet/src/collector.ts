import { createHash, type Hash } from "node:crypto";
import { sha256 } from "@skillberth/bundle";
import { compareText } from "@skillberth/schema";
import { identify } from "./capabilities.js";
import type { Capability, CapabilityKind, Finding, FindingSeverity, Place } from "./report.js";
import { RULES, type RuleId } from "./rules.js";
import { maskSecrets } from "./secrets.js";
import { EVERYDAY } from "./shell/known.js";

export interface Observation extends Place {
  rule: string;
  severity: FindingSeverity;
  message: string;
  /** All of the flagged text. */
  text: string;
  /** More that the fingerprint covers. */
  context?: string;
}

interface Entry {
  worst: Observation;
  lastText: string;
  hash: Hash;
  /** How many further places were folded into this one. */
  more: number;
}

const RANK: Record<FindingSeverity, number> = { note: 0, review: 1, block: 2 };
/** Places listed for one rule in one file. The rest are counted in the last, and fingerprinted. */
const LISTED: Record<FindingSeverity, number> = { note: 1, review: 20, block: 20 };
const SHOWN_LENGTH = 200;
const UNSEEN = /[\p{Cc}\p{Cf}\p{Cs}]|[\u{e0100}-\u{e01ef}]/gu;

/** Gathers what is found in one skill, without repeats. */
export class Collector {
  /** The base names of files that some command runs. */
  readonly ran = new Set<string>();
  /** Where a file that is no document first contacts each host. A capability may point at a sample. */
  readonly contactedByCode = new Map<string, Place>();
  readonly #capabilities = new Map<string, Capability>();
  readonly #versions = new Map<Capability, Set<string>>();
  readonly #entries = new Map<string, Entry>();
  readonly #listed = new Map<string, Entry[]>();

  can(kind: CapabilityKind, value: string, place: () => Place, version?: string): void {
    const key = identify({ kind, value });
    const capability: Capability = this.#capabilities.get(key) ?? { kind, value, ...place() };
    this.#capabilities.set(key, capability);
    if (version)
      this.#versions.set(capability, (this.#versions.get(capability) ?? new Set()).add(version));
  }

  /** For a fact about a whole file or a header key, where there is no question of a mention. */
  flag(rule: RuleId, place: Place, text: string, message = RULES[rule].summary): void {
    this.add({ rule, severity: RULES[rule].severity, ...place, message, text });
  }

  add(evidence: Observation): void {
    const { rule, severity, file, line, message, text, context = "" } = evidence;
    const key = `${rule} ${line} ${file}`;
    let entry = this.#entries.get(key);
    if (!entry) {
      const group = `${rule} ${severity} ${file}`;
      const listed = this.#listed.get(group) ?? [];
      this.#listed.set(group, listed);
      // A note with a message of its own says something new, and is worth a line.
      const room = message === RULES[rule as RuleId]?.summary ? LISTED[severity] : LISTED.review;
      entry =
        severity === "note" ? listed.find(({ worst }) => worst.message === message) : undefined;
      if (!entry && listed.length >= room) entry = listed.at(-1);
      if (entry) entry.more++;
      else {
        entry = { worst: evidence, lastText: "", hash: createHash("sha256").update(rule), more: 0 };
        listed.push(entry);
      }
      this.#entries.set(key, entry);
    }
    if (RANK[severity] > RANK[entry.worst.severity]) {
      // A line that was folded into another must not lend it a severity.
      if (entry.worst.line !== line) {
        entry.more--;
        this.#entries.delete(key);
        this.add(evidence);
        return;
      }
      entry.worst = evidence;
    }
    if (text !== entry.lastText) entry.hash.update(`\0${message}\0${context}\0${text}`);
    entry.lastText = text;
  }

  /** In a fixed order, with secrets masked. */
  capabilities(): Capability[] {
    const shown = [...this.#capabilities.values()].map((capability): Capability => {
      const { kind, value } = capability;
      if (kind === "program" && EVERYDAY.has(value)) return { ...capability, everyday: true };
      if (kind === "env" || kind === "host") return capability;
      // The hash keeps a change past the cut visible in a diff.
      const tail = value.length > SHOWN_LENGTH ? ` (${sha256(value).slice(0, 8)})` : "";
      const versions = this.#versions.get(capability);
      return {
        ...capability,
        value: forDisplay(value) + tail,
        ...(versions && { versions: [...versions] }),
      };
    });
    return shown.sort((left, right) => compareText(identify(left), identify(right)));
  }

  /** Worst first. Call it once, when all is gathered. */
  findings(): Finding[] {
    const findings = [...this.#listed.values()].flat().map(({ worst, hash, more }): Finding => {
      const { rule, severity, file, line, text } = worst;
      const message = forDisplay(worst.message) + (more > 0 ? ` (${more} more in this file)` : "");
      const fingerprint = hash.digest("hex").slice(0, 32);
      return { rule, severity, file, line, message, excerpt: forDisplay(text), fingerprint };
    });
    return findings.sort(
      (left, right) =>
        RANK[right.severity] - RANK[left.severity] ||
        compareText(left.file, right.file) ||
        left.line - right.line ||
        compareText(left.rule, right.rule),
    );
  }
}

/** One short line, secrets masked, and invisible characters spelled out. */
function forDisplay(text: string): string {
  // Masked before it is cut short, so that the cut cannot leave half a secret unrecognised.
  const flat = maskSecrets(text.trim().slice(0, 4000)).replace(/[ \t\n]+/g, " ");
  const visible = flat.replace(UNSEEN, (unseen) => `\\u{${unseen.codePointAt(0)?.toString(16)}}`);
  const cut = visible.length > SHOWN_LENGTH;
  // Through a buffer, or a short slice would keep its whole file in memory.
  return Buffer.from(cut ? `${visible.slice(0, SHOWN_LENGTH - 1)}…` : visible).toString();
}
