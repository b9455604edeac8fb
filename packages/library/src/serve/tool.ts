import { compareText, isRecord, SkillberthError } from "@skillberth/schema";
import type { Library } from "../library.js";
import type { Skill } from "../skill.js";
import { singleLine } from "./envelope.js";
import { type MenuOptions, menuLine } from "./menu.js";

/** What one conversation needs in order to use the library. The two texts never change. */
export interface SkillTool {
  /** The menu with a short instruction, to go into the system prompt. */
  readonly systemPrompt: string;
  /** In the shape of the Anthropic Messages API. Null when there is no skill to load. */
  readonly definition: {
    name: "Skill";
    description: string;
    input_schema: { type: "object"; properties: Record<string, object>; required: string[] };
  } | null;
  /** Takes the model's input. A refusal is a result for the model, and is not thrown. */
  handle(input: unknown): Promise<{ content: string; isError: boolean }>;
}

/** Past this the names would cost more tokens than the menu's budget saves. */
const MAX_ENUM_NAMES = 100;
const MAX_SUGGESTIONS = 5;

const INSTRUCTION =
  "Skills are instructions for particular tasks. When one fits the task, load it with the Skill tool before you start.";
const SEARCH_INSTRUCTION =
  "To search for a skill that is not listed, give the Skill tool a few keywords as the name.";

/** Make one for each conversation: its menu is fixed, so that the prompt cache stays valid. */
export async function createSkillTool(
  library: Library,
  options: MenuOptions = {},
): Promise<SkillTool> {
  const offered = await library.offered(undefined, MAX_ENUM_NAMES + 1);
  const menu = await library.menu(options);
  const names = offered.map(({ name }) => name).sort(compareText);
  const listable = names.length <= MAX_ENUM_NAMES;
  const name = {
    type: "string",
    description: "The skill's name.",
    ...(listable && { enum: names }),
  };

  const handle: SkillTool["handle"] = async (input) => {
    const wanted = isRecord(input) ? input.name : undefined;
    if (typeof wanted !== "string") return { content: 'Give the skill\'s "name".', isError: true };
    try {
      return { content: (await library.load(wanted, { by: "model" })).content, isError: false };
    } catch (error) {
      if (!(error instanceof SkillberthError)) throw error;
      const near = error.code === "skill-not-found" ? await nearest(library, wanted) : [];
      const next = near.length > 0 ? ["The nearest are:", ...near.map(menuLine)] : [];
      return { content: [singleLine(error.message), ...next].join("\n"), isError: true };
    }
  };

  if (offered.length === 0) return { systemPrompt: menu.text, definition: null, handle };
  return {
    systemPrompt: [INSTRUCTION, menu.text, ...(listable ? [] : [SEARCH_INSTRUCTION])].join("\n\n"),
    definition: {
      name: "Skill",
      description: "Loads a skill's instructions, with its folder and the names of its files.",
      input_schema: { type: "object", properties: { name }, required: ["name"] },
    },
    handle,
  };
}

async function nearest(library: Library, words: string): Promise<Skill[]> {
  const matches = await (await library.read()).search(words, { any: true });
  return library.offered(
    matches.map(({ skill }) => skill),
    MAX_SUGGESTIONS,
  );
}
