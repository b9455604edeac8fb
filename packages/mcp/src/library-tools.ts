import { type Library, type Move, menuLine, type Skill } from "@skillberth/library";
import { wordHint } from "@skillberth/schema";
import { z } from "zod";
import { defineTool, type Tool, type ToolResult } from "./tool.js";

export interface ToolOptions {
  /** Offer `write_skill` and `archive_skill`. */
  write?: boolean;
  /** What `archive_skill` does. Default: the library's move, with no line in the ledger. */
  archive?(name: string): Promise<Move>;
  /** Called after `write_skill` has made a new skill. */
  onCreate?(skill: { name: string; type: string; path: string }): unknown;
}

const NAME = z.string().describe("The skill's name.");

/** The tools of one connection. */
export function libraryTools(library: Library, options: ToolOptions): Tool[] {
  // What this client last saw of each file, so that a write cannot undo someone else's edit.
  const seen = new Map<string, string | null>();
  return [
    ...readingTools(library, seen),
    ...(options.write ? writingTools(library, seen, options) : []),
  ];
}

function readingTools(library: Library, seen: Map<string, string | null>): Tool[] {
  return [
    defineTool({
      name: "list_skills",
      description: "Lists the available skills, most used first, each with when to use it.",
      input: z.object({
        offset: z.int().min(0).default(0),
        limit: z.int().min(1).max(500).default(50),
      }),
      readOnly: true,
      async run({ offset, limit }, wordStep) {
        const end = offset + limit;
        const offered = await library.offered(undefined, end + 1);
        if (offered.length === 0) {
          const { text, advice } = await library.menu();
          return listing([], wordHint(advice ?? text, wordStep));
        }
        const more = `(There are more; list again with offset ${end}, or search.)`;
        return listing(offered.slice(offset, end), offered.length > end ? more : "");
      },
    }),
    defineTool({
      name: "search_skills",
      description: "Finds skills by words in their name, description or text, best first.",
      input: z.object({ query: z.string(), limit: z.int().min(1).max(100).default(10) }),
      readOnly: true,
      async run({ query, limit }) {
        const catalogue = await library.read();
        const find = async (any: boolean): Promise<Skill[]> =>
          library.offered(
            (await catalogue.search(query, { any })).map(({ skill }) => skill),
            limit,
          );
        const whole = await find(false);
        if (whole.length > 0) return listing(whole, "");
        const partial = await find(true);
        return listing(
          partial,
          partial.length > 0 ? "(These match only some of the words.)" : "No skill matches.",
        );
      },
    }),
    defineTool({
      name: "load_skill",
      description: "Loads a skill's instructions, with its folder and the names of its files.",
      input: z.object({ name: NAME }),
      readOnly: true,
      async run({ name }) {
        const served = await library.load(name, { by: "model" });
        const { state, trust, digest, content } = served;
        seen.set(keyOf(name), served.hash);
        // Some hosts give the model only the structured result, so that holds the text too.
        return { text: content, data: { name: served.name, state, trust, digest, content } };
      },
    }),
  ];
}

function writingTools(
  library: Library,
  seen: Map<string, string | null>,
  { archive, onCreate }: ToolOptions,
): Tool[] {
  return [
    defineTool({
      name: "write_skill",
      description:
        "Creates one of the user's own skills, or replaces one of its files. If the file holds something that you have not seen, nothing is written and you get its text.",
      input: z.object({
        name: NAME,
        content: z
          .string()
          .describe(
            "The whole file. A SKILL.md starts with a header that has name and description.",
          ),
        file: z.string().optional().describe("A path within the skill. By default SKILL.md."),
      }),
      async run({ name, content, file }) {
        const key = keyOf(name, file);
        const result = await library.save({ name, content, file, seen: seen.get(key) ?? null });
        seen.set(key, result.hash);
        if (result.status === "conflict") {
          const now =
            result.content === null ? "It has been deleted." : `It now holds:\n\n${result.content}`;
          const text = `Nothing was written, because ${result.path} is not as you last saw it. Write again to replace it. ${now}`;
          return { text, isError: true };
        }
        if (result.created) await onCreate?.(result.created);
        const warnings = result.diagnostics.map(({ line, message }) => `Line ${line}: ${message}`);
        return {
          text: [`${result.path}: ${result.status}.`, ...warnings].join("\n"),
          data: result,
        };
      },
    }),
    defineTool({
      name: "archive_skill",
      description:
        "Moves one of the user's own skills to the archive, from which it can be restored.",
      input: z.object({ name: NAME }),
      async run({ name }) {
        const move = await (archive ? archive(name) : library.archive(name));
        seen.delete(keyOf(name));
        return { text: `${move.name} is archived in ${move.to}.`, data: move };
      },
    }),
  ];
}

function keyOf(name: string, file = "SKILL.md"): string {
  return `${name}/${file}`;
}

function listing(found: readonly Skill[], note: string): ToolResult {
  const skills = found.map(({ name, description, type, version, loads, state, trust }) => ({
    name,
    description,
    type,
    version,
    loads,
    state,
    trust,
  }));
  return { text: [...found.map(menuLine), note].join("\n").trim(), data: { skills, note } };
}
