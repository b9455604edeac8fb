// Skills as resources, by the Skills extension. Every request reads the files and applies policy
// again. Reading a resource is not counted as a use, since hosts also read to index and to verify.
import { isUtf8 } from "node:buffer";
import {
  SkillCatalogError,
  type Skill as SkillEntry,
  type SkillSource,
  skillEntry,
} from "@modelcontextprotocol/server/ext/skills";
import { ENTRY_FILE, entryFileOf } from "@skillberth/bundle";
import type { Inspection, Library, Skill } from "@skillberth/library";
import { compareText, nameProblem, SkillberthError } from "@skillberth/schema";

const PAGE_SIZE = 50;
/** `resources/list` has no pages, so it holds only the most used. `skills/list` has them all. */
const MAX_LISTED_RESOURCES = 200;

interface Opened {
  name: string;
  inspection: Inspection;
  files: Record<string, Buffer>;
}

export function skillSource(library: Library): SkillSource {
  const open = (skill: Skill, inspect: (skill: Skill) => Inspection): Opened | null => {
    try {
      const inspection = inspect(skill);
      const { tree, refusal } = inspection;
      if (refusal) return null;
      const main = entryFileOf(tree);
      const outside = inspection.linkedOut();
      const inside = tree.files.filter(({ path }) => !outside.includes(path));
      const files = Object.fromEntries(
        inside.map((file) => [file === main ? ENTRY_FILE : file.path, file.bytes]),
      );
      return { name: skill.name, inspection, files };
    } catch (error) {
      if (!(error instanceof SkillberthError)) throw error;
      library.warn(`${skill.name} is not served: ${error.message}`);
      return null;
    }
  };

  /** The extension takes only skills that meet the specification. The files of the rest can still be read. */
  const entryOf = async ({ name, inspection, files }: Opened): Promise<SkillEntry | undefined> => {
    try {
      // The bytes must match their digests, so the label travels beside them.
      const { standing, state, classify } = inspection;
      const _meta = {
        "skillberth/standing": standing,
        ...labelsOf({ state, trust: await classify() }),
      };
      const entry = { ...(await skillEntry(name, files)), _meta };
      return entry;
    } catch (error) {
      if (!SkillCatalogError.isInstance(error)) throw error;
      library.warn(
        `${name} is left out of skills/list, but load_skill serves it: ${error.message}`,
      );
      return undefined;
    }
  };

  const openAt = async (uri: string): Promise<(Opened & { path: string }) | null> => {
    const [name = "", ...path] = segmentsOf(uri);
    const found = (await library.read()).find(name);
    const [skill] = found?.name === name ? await library.offered([found]) : [];
    const opened = skill && open(skill, await library.inspector());
    return opened ? { ...opened, path: path.join("/") } : null;
  };

  return {
    async list({ cursor = "" }) {
      // The cursor is the last name given, so a skill added meanwhile shifts no page.
      const after = (await library.read())
        .list()
        .filter(({ name }) => compareText(name, cursor) > 0);
      const offered = await library.offered(after, PAGE_SIZE + 1);
      const page = offered.slice(0, PAGE_SIZE);
      const inspect = await library.inspector();
      const skills: SkillEntry[] = [];
      for (const skill of page) {
        const opened = open(skill, inspect);
        const entry = opened && (await entryOf(opened));
        if (entry) skills.push(entry);
      }
      return { skills, nextCursor: offered.length > PAGE_SIZE ? page.at(-1)?.name : undefined };
    },

    async get(uri) {
      const opened = await openAt(uri);
      return opened?.path === ENTRY_FILE ? entryOf(opened) : undefined;
    },

    async read(uri) {
      const opened = await openAt(uri);
      if (!opened || !Object.hasOwn(opened.files, opened.path)) return undefined;
      const bytes = opened.files[opened.path] as Buffer;
      return isUtf8(bytes) && !bytes.includes(0) ? { text: bytes.toString() } : { bytes };
    },

    async listResources() {
      return (await library.offered(undefined, MAX_LISTED_RESOURCES))
        .filter(({ name }) => nameProblem(name, { ascii: true }) === null)
        .map(({ name, description, state, trust }) => ({
          uri: `skill://${name}/${ENTRY_FILE}`,
          name,
          description: description ?? undefined,
          mimeType: "text/markdown",
          _meta: labelsOf({ state, trust }),
        }));
    },
  };
}

function labelsOf({ state, trust }: Pick<Skill, "state" | "trust">): Record<string, string | null> {
  return { "skillberth/state": state, "skillberth/trust": trust };
}

function segmentsOf(uri: string): string[] {
  try {
    return (/^skill:\/\/(.*)$/s.exec(uri)?.[1] ?? "").split("/").map(decodeURIComponent);
  } catch {
    // A stray percent sign names no file.
    return [];
  }
}
