import {
  type Diagnostic,
  type Header,
  parseJsonCollection,
  type SkillType,
  toBoolean,
  toList,
} from "@skillberth/schema";
import { nameAt, readEntry, typeAt } from "./entry.js";
import { section } from "./settings.js";
import type { Place } from "./walk.js";

/** Something that a skill's header says it needs or directs. */
export interface Need {
  name: string;
  kind: "skill" | "agent" | "expert" | "service" | "workflow" | "tool";
  via: "dependencies" | "orchestrates";
}

/** What an entry file says, as plain data that an index can keep until the file changes. */
export interface Facts {
  name: string;
  description: string | null;
  version: string | null;
  type: SkillType;
  whenToUse: string | null;
  tags: string[];
  category: string | null;
  priority: number | null;
  triggerPhrases: string[];
  /** False when the header says `active: false`. */
  active: boolean;
  /** Whether only a person may invoke it, by `disable-model-invocation`. */
  manualOnly: boolean;
  needs: Need[];
  diagnostics: Diagnostic[];
}

/** Reads a skill's entry file, by default no more than a header's 64 KiB. Never throws. */
export function readFacts(
  place: Place,
  maxBytes?: number,
): { facts: Facts; bytes: Buffer; body: string } {
  const { header, written, diagnostics, bytes, body } = readEntry(place, maxBytes);
  const fact = (key: string): unknown => written[key] ?? section(written.metadata)[key];
  const facts: Facts = {
    name: nameAt(place, header),
    description: header.description?.trim() ?? null,
    version: header.version,
    type: typeAt(place, header),
    whenToUse: header.whenToUse?.trim() ?? null,
    tags: header.tags,
    category: header.category,
    priority: header.priority,
    triggerPhrases: header.triggerPhrases,
    active: toBoolean(fact("active")) ?? true,
    manualOnly: toBoolean(fact("disable-model-invocation")) ?? false,
    needs: needsOf(header, fact),
    diagnostics,
  };
  return { facts, bytes, body };
}

function needsOf({ dependencies }: Header, fact: (key: string) => unknown): Need[] {
  const needs = (via: Need["via"], kind: Need["kind"], names: string[]): Need[] =>
    names.map((name) => ({ name, kind, via }));

  // `orchestrates` is a map by kind or a plain list; under metadata, JSON text or dotted keys.
  const whole = parsedIfJson(fact("orchestrates"));
  const byKind = section(whole);
  const directed = (["agent", "expert", "service", "workflow", "skill"] as const).flatMap((kind) =>
    needs("orchestrates", kind, toList(byKind[`${kind}s`] ?? fact(`orchestrates.${kind}s`))),
  );
  return [
    ...directed,
    ...needs("orchestrates", "skill", byKind === whole ? [] : toList(whole)),
    ...needs("dependencies", "skill", Object.keys(dependencies.skills)),
    ...needs("dependencies", "service", dependencies.services),
    ...needs("dependencies", "workflow", dependencies.workflows),
    ...needs("dependencies", "tool", dependencies.tools),
  ];
}

function parsedIfJson(value: unknown): unknown {
  return typeof value === "string" ? (parseJsonCollection(value) ?? value) : value;
}
