import { below, ENTRY_FILE, readEntry } from "@skillberth/bundle";
import type { SkillAtPath } from "@skillberth/discover";
import {
  type Diagnostic,
  diagnose,
  type Header,
  type HeaderReading,
  isRecord,
  type Limits,
  readHeader,
  toBoolean,
} from "@skillberth/schema";

/** What the checks among several skills need of each. It holds no view of a file's text. */
export interface Card {
  name: string;
  path: string;
  version: string | null;
  description: string;
  /** All that a model chooses it by; empty if only a person may invoke it. */
  about: string;
  /** Other skills, by range. */
  requires: Record<string, string>;
  /** Whether it declares something that an export copies in. */
  gathers: boolean;
}

/** A skill that is being validated. */
export interface Member extends Card {
  skill: SkillAtPath;
  /** Reads its entry file again. */
  read(): HeaderReading;
  /** What the checks have found, at the severity of the `lenient` profile. */
  found: Diagnostic[];
  /** `keys` lead to the place in its header. */
  report(code: Parameters<typeof diagnose>[0], message: string, ...keys: string[]): void;
}

export function cardOf(name: string, path: string, header: Header): Card {
  const { version, dependencies, whenToUse, triggerPhrases, raw } = header;
  const description = header.description?.trim() ?? "";
  const metadata = isRecord(raw.metadata) ? raw.metadata : {};
  const isManual = toBoolean(
    String(raw["disable-model-invocation"] ?? metadata["disable-model-invocation"]),
  );
  const { skills: requires, ...copied } = dependencies;
  return structuredClone({
    name,
    path,
    version,
    description,
    about: isManual ? "" : [description, whenToUse, ...triggerPhrases].filter(Boolean).join(" "),
    requires,
    gathers: Object.values(copied).flat().length > 0 || raw.orchestrates !== undefined,
  });
}

/** For a skill whose header could be read. */
export function memberOf(skill: SkillAtPath, header: Header, limits: Limits): Member {
  const { source, location, folderName, path } = skill;
  const file = location.entry;
  const read = (): HeaderReading => {
    // A repair may have renamed it since.
    const entry = source.kindOf(below(location.folder, file)) ? file : ENTRY_FILE;
    const bytes = readEntry(source, below(location.folder, entry), { limits });
    return readHeader(bytes, { maxHeaderBytes: limits.headerBytes });
  };
  const found: Diagnostic[] = [];
  return {
    ...cardOf(header.name ?? folderName ?? "", path, header),
    skill,
    read,
    found,
    report: (code, message, ...keys) =>
      found.push(diagnose(code, message, { file, ...read().locate(...keys) })),
  };
}
