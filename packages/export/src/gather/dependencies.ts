import { posix } from "node:path";
import { below, isWithin, parentOf } from "@skillberth/bundle";
import {
  advise,
  closestMatch,
  type Header,
  type Hint,
  isMarkdown,
  isRecord,
  next,
  readHeader,
  remedied,
  type SkillType,
  toSkillType,
} from "@skillberth/schema";
import { ARCHIVE_FOLDER, TYPE_FOLDERS } from "@skillberth/workspace";
import { note } from "../codes.js";
import { foldersAbove, wayBetween } from "../scan/reference.js";
import { entriesNamed } from "../tools.js";
import type { Collection, Entry } from "./collection.js";

const KINDS = ["tool", "service", "workflow"] as const;
type Kind = (typeof KINDS)[number];

interface Declared {
  /** How it is found and where it is put. Whatever an agent orchestrates travels as a service. */
  kind: Kind;
  /** What the header calls it. */
  type: SkillType | "tool";
  name: string;
  /** The way to where the header says so. */
  keys: string[];
}

/** Where a skill may keep its own, of which the first is also where a general one is put. */
const OWN_FOLDERS: Record<Kind, string[]> = {
  tool: ["tools", "scripts", ""],
  service: ["services"],
  workflow: ["workflows", ""],
};

function howToMake(tool: string): Hint {
  const create = next("create", { subject: tool, type: "tool" });
  return advise`Add it to the project, as ${create} does, or take it out of \`dependencies\`.`;
}

/** Takes what the header in `entry` declares, and what that declares in turn. */
export function addDependencies(collection: Collection, entry: Entry): void {
  const pending = [entry];
  const seen = new Set(pending);
  for (const declarer of pending) {
    const { header, locate } = readHeader(declarer.file.bytes);
    for (const declared of declaredIn(header)) {
      const { kind, type, name, keys } = declared;
      const added = hasOwn(collection, declarer, kind, name)
        ? []
        : addDependency(collection, declared);
      if (typeof added === "string") {
        const message = `The ${type} "${name}" is declared, but ${added}.`;
        const fault = {
          ...note("dependency-missing", message, declarer.file.path, locate(...keys)),
          ...(kind === "tool" && remedied(howToMake(name))),
        };
        // An agent may also direct experts that are installed beside it.
        collection.diagnostics.push(
          keys[0] === "dependencies" ? fault : { ...fault, severity: "warning" },
        );
        continue;
      }
      for (const dependency of added) {
        if (dependency.kind !== null) dependency.neededBy.add(declarer.file.path);
        if (!seen.has(dependency) && holdsHeader(collection, dependency, added))
          pending.push(dependency);
        seen.add(dependency);
      }
    }
  }
}

export function declaredIn({ dependencies, raw }: Header): Declared[] {
  const directed = isRecord(raw.orchestrates) ? Object.entries(raw.orchestrates) : [];
  return [
    ...KINDS.flatMap((kind) => {
      const keys = ["dependencies", `${kind}s`];
      return dependencies[`${kind}s`].map((name) => ({ kind, type: kind, name, keys }));
    }),
    ...directed.flatMap(([group, names]) => {
      const type = toSkillType(group.replace(/s$/, "")) ?? "skill";
      return [names]
        .flat()
        .filter((name) => typeof name === "string")
        .map((name) => ({ kind: "service" as const, type, name, keys: ["orchestrates"] }));
    }),
  ];
}

function holdsHeader({ library }: Collection, { from }: Entry, unit: readonly Entry[]): boolean {
  return unit.length === 1 ? isMarkdown(from) : library.entryOf(parentOf(from)) === from;
}

/** Whether the declaring skill, or the one being exported, brings its own. */
function hasOwn(collection: Collection, declarer: Entry, kind: Kind, name: string): boolean {
  const { library, folder } = collection;
  const isSkill = library.entryOf(parentOf(declarer.from)) === declarer.from;
  const skills = [
    ...(isSkill ? [parentOf(declarer.from)] : []),
    ...(folder === null ? [] : [folder]),
  ];
  // A tool of the skill's own beats a general one of that name, in whichever folder it lies.
  const shelvesOf = (skill: string): string[] => {
    const inside = collection.entries.filter(
      ({ from }) => kind === "tool" && isWithin(skill, from),
    );
    const deeper = inside
      .filter(({ from }) => isCode(from, name))
      .map(({ from }) => wayBetween(skill, parentOf(from)));
    return [...OWN_FOLDERS[kind], ...deeper];
  };
  return skills.some((skill) =>
    shelvesOf(skill).some((shelf) =>
      entriesNamed(library.source, below(skill, shelf), name).some((path) => {
        // A page about a tool is not the tool.
        const isKind =
          kind === "tool"
            ? !isMarkdown(path) || isMarkdown(name)
            : shelf !== "" || isMarkdown(path);
        const found = library.locate(path);
        return (
          isKind &&
          found !== null &&
          collection.entries.some(({ from }) => isWithin(found.path, from))
        );
      }),
    ),
  );
}

/** Whether a file is the script that a tool's name stands for, and not a page or a data file. */
function isCode(path: string, name: string): boolean {
  const { base, name: stem, ext } = posix.parse(path);
  return base === name || (stem === name && /^\.(?:py|[cm]?[jt]s|sh|ps1|go|rb)$/.test(ext));
}

/** The dependency's files, or why there are none. */
function addDependency(collection: Collection, { kind, type, name }: Declared): Entry[] | string {
  const { library } = collection;
  const shelves = shelvesFor(collection, kind);
  const isKind = (path: string): boolean =>
    kind !== "tool" || !isMarkdown(path) || isMarkdown(name);
  const among = (folders: readonly string[]): string[][] =>
    folders
      .map((shelf) => entriesNamed(library.source, shelf, name).filter(isKind))
      .filter((named) => named.length > 0);
  const [direct] = among(shelves);
  const grouped = direct ? [] : among(groupsIn(collection, shelves, kind));
  if (grouped.length > 1) {
    return `${grouped.map(([path]) => path).join(" and ")} have that name; put the folder's name before it`;
  }
  const paths = direct ?? grouped[0];
  if (!paths) {
    const likeliest = shelvesFor(collection, type).slice(0, 1);
    const names = likeliest.flatMap((shelf) => library.source.list(shelf));
    const near = closestMatch(
      name,
      names.map((entry) => posix.parse(entry.name).name),
    );
    const usual = type === "tool" ? "tools" : posix.join("skills", TYPE_FOLDERS[type]);
    const where = (library.own.isConfigured && likeliest[0]) || usual;
    return `neither the skill nor ${where}/ has it${near ? ` (did you mean "${near}"?)` : ""}`;
  }

  const added: Entry[] = [];
  for (const path of paths) {
    const found = library.locate(path);
    if (!found) return `${path} is a link that is broken or leaves the project`;
    // A cycle has come back to the skill itself.
    if (found.path === collection.path) continue;
    const arrival = { kind, isCore: true };
    const isPlainTool = kind === "tool" && collection.isGeneralTool(path);
    const place = isPlainTool
      ? collection.placeFor(path)
      : `${OWN_FOLDERS[kind][0]}/${posix.basename(path)}`;
    const result =
      found.kind === "folder"
        ? collection.addFolder(found.path, place, arrival)
        : collection.addFile(found.path, arrival, place);
    if ("refused" in result) return `${path} is ${result.refused}`;
    const files = [result].flat();
    if (files.length === 0) return `${path} holds nothing that can be exported`;
    added.push(...files);
  }
  return added;
}

/** Tools, and the modules of services, may be sorted into folders. */
function groupsIn({ library, path }: Collection, shelves: readonly string[], kind: Kind): string[] {
  const ofServices = library.configured("skills", path).filter(({ type }) => type === "service");
  const folders =
    kind === "tool" ? shelves : kind === "service" ? ofServices.map((one) => one.path) : [];
  return folders.flatMap((folder) =>
    library.source
      .list(folder)
      .filter((entry) => entry.kind === "folder" && entry.name !== ARCHIVE_FOLDER)
      .map(({ name }) => below(folder, name)),
  );
}

/** The library's folders that hold dependencies of a kind, the usual one first. */
function shelvesFor({ library, path, toolsFolder }: Collection, kind: Declared["type"]): string[] {
  const isFolder = (folder: string): boolean => library.locate(folder)?.kind === "folder";
  if (kind === "tool") {
    const others = library.configured("tools", path).map((folder) => folder.path);
    return [...new Set([toolsFolder ?? [], others].flat())];
  }
  const configured = library.configured("skills", path);
  const ofKind = configured.filter(({ type }) => type === kind);
  // Any skill can serve another, so the other types' folders are tried too. The last are BACH's.
  const names = [
    TYPE_FOLDERS[kind],
    ...Object.values(TYPE_FOLDERS),
    "workflows",
    "../hub/_services",
  ];
  const shelves = foldersAbove(path).flatMap((folder) =>
    names.map((name) => posix.join(folder, "skills", name)),
  );
  const [first, last] = [ofKind, configured].map((folders) => folders.map((one) => one.path));
  return [...new Set([first, shelves, last].flatMap((paths) => paths ?? []))].filter(isFolder);
}
