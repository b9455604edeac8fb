import type { McpServer } from "@modelcontextprotocol/server";
import { hintOf, SkillberthError, wordHint } from "@skillberth/schema";
import type { z } from "zod";
import { forModel, type WordStep, wordingFor } from "./wording.js";

export interface ToolResult {
  /** What the model reads. */
  text: string;
  /** The same for programs. */
  data?: object;
  isError?: boolean;
}

/** Given only data, the model reads it as JSON. */
type Answer = ToolResult | { data: object };

export interface ToolDefinition<Input extends z.ZodObject> {
  name: string;
  description: string;
  input: Input;
  readOnly?: boolean;
  /** It runs code that can reach anything. */
  openWorld?: boolean;
  /** A SkillberthError that it throws becomes an error result, with its hint worded by `wordStep`. */
  run(input: z.output<Input>, wordStep?: WordStep): Answer | Promise<Answer>;
}

/** A tool, ready to be added to a server. */
export type Tool = (server: McpServer) => void;

/** So that a hint names only tools that the model has. */
const toolNames = new WeakMap<McpServer, Set<string>>();

export function defineTool<Input extends z.ZodObject>(definition: ToolDefinition<Input>): Tool {
  const { name, description, readOnly = false, openWorld = false } = definition;
  const inputSchema: z.ZodObject = definition.input;
  const annotations = { readOnlyHint: readOnly, openWorldHint: openWorld };

  const answer = async (input: z.output<Input>, wordStep: WordStep): Promise<ToolResult> => {
    try {
      const result = await definition.run(input, wordStep);
      const data = result.data && forModel(result.data, wordStep);
      return { text: JSON.stringify(data, null, 1), ...result, data };
    } catch (error) {
      if (!(error instanceof SkillberthError)) throw error;
      const text = `${error.message}\n${wordHint(hintOf(error), wordStep)}`;
      return { text, data: forModel({ error }, wordStep), isError: true };
    }
  };
  return (server) => {
    const offered = toolNames.get(server) ?? new Set();
    toolNames.set(server, offered.add(name));
    const wordStep = wordingFor(offered);
    server.registerTool(name, { description, inputSchema, annotations }, async (input) => {
      const { text, data, isError = false } = await answer(input as z.output<Input>, wordStep);
      return {
        content: [{ type: "text", text }],
        isError,
        ...(data && { structuredContent: { ...data } }),
      };
    });
  };
}
