// A set: a named list of skills from several sources, in a file that many projects follow.
import { readFileSync } from "node:fs";
import { dirname, isAbsolute, resolve } from "node:path";
import { labelOf, type Options, withFetch } from "@skillberth/review";
import {
  type DocumentFormat,
  expected,
  messageOf,
  parseDocument,
  unsafe,
} from "@skillberth/schema";
import {
  type ParsedSource,
  parseSource,
  portableRelative,
  realPath,
  withoutSecrets,
} from "@skillberth/workspace";

interface StoredSet {
  formatVersion?: 1;
  name: string;
  description?: string;
  sources: { source: string; skills?: string[] }[];
}

export interface SkillSet {
  name: string;
  /** As the lock spells it. */
  location: string;
  parts: SetPart[];
}

export interface SetPart {
  /** A spelling of the source that means the same from any folder. */
  text: string;
  /** As the set has it, which is the same on every machine. */
  written: string;
  source: ParsedSource;
  /** Null for all. */
  skills: string[] | null;
}

const SET_FORMAT: DocumentFormat<StoredSet> = { name: "set", version: 1 };

/** `given` is a URL, or a path from `base`. */
export async function readSet(given: string, base: string, options: Options): Promise<SkillSet> {
  const isRemote = /^https?:\/\//i.test(given) && URL.canParse(given);
  const label = isRemote ? withoutSecrets(given) : realPath(resolve(base, given));
  const bytes = isRemote ? await download(given, options) : readFile(label);
  const { name, sources } = parseDocument(SET_FORMAT, bytes, label);
  const corrupt = (index: number, cause: string): Error =>
    unsafe(
      "set-corrupt",
      `${label} cannot be used: sources[${index}]: ${cause}`,
      "Correct it there.",
    );

  const cwd = isRemote ? options.scope.root : dirname(label);
  const parts = sources.map(({ source: text, skills }, index): SetPart => {
    let source: ParsedSource;
    try {
      source = parseSource(text, { ...options.workspace, cwd });
    } catch (error) {
      throw corrupt(index, expected(error).message);
    }
    const isPath = source.kind === "folder" || source.kind === "archive";
    if (isRemote && (isPath || source.id.startsWith("file:"))) {
      throw corrupt(index, "a set on the web cannot name what is on this machine.");
    }
    const named = [...(source.skill ? [source.skill] : []), ...(skills ?? [])];
    const isAll = named.length === 0 || named.includes("*");
    return {
      text: isPath ? source.location : text,
      written: labelOf(text),
      source,
      skills: isAll ? null : named,
    };
  });
  return { name, location: isRemote ? label : spelled(label, options), parts };
}

function spelled(path: string, { scope }: Options): string {
  const way = portableRelative(scope.root, path);
  return way.startsWith("../") || isAbsolute(way) ? way : `./${way}`;
}

async function download(url: string, options: Options): Promise<Uint8Array> {
  const { fetch } = withFetch(options);
  if (fetch && !options.offline) return fetch(url);
  const message = `The set ${withoutSecrets(url)} cannot be read offline.`;
  throw unsafe("offline", message, "Run it without --offline.");
}

function readFile(path: string): Buffer {
  try {
    return readFileSync(path);
  } catch (error) {
    const message = `The set ${path} cannot be read: ${messageOf(error)}.`;
    throw unsafe("set-missing", message, "Name a set's JSON file, by its path or its URL.");
  }
}
