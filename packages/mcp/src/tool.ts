import type { McpServer } from "@modelcontextprotocol/server";
import { SkillberthError } from "@skillberth/schema";
import type { z } from "zod";

export interface ToolResult {
  /** What the model reads. */
  text: string;
  /** The same for programs. */
  data?: object;
  isError?: boolean;
}

export interface ToolDefinition<Input extends z.ZodObject> {
  name: string;
  description: string;
  input: Input;
  readOnly?: boolean;
  /** It runs code that can reach anything. */
  openWorld?: boolean;
  /** A SkillberthError that it throws becomes an error result with its hint. */
  run(input: z.output<Input>): ToolResult | Promise<ToolResult>;
}

/** A tool, ready to be added to a server. */
export type Tool = (server: McpServer) => void;

export function defineTool<Input extends z.ZodObject>(definition: ToolDefinition<Input>): Tool {
  const { name, description, readOnly = false, openWorld = false } = definition;
  const inputSchema: z.ZodObject = definition.input;
  const annotations = { readOnlyHint: readOnly, openWorldHint: openWorld };

  const attempt = async (input: z.output<Input>): Promise<ToolResult> => {
    try {
      return await definition.run(input);
    } catch (error) {
      if (!(error instanceof SkillberthError)) throw error;
      return {
        text: `${error.message}\n${error.hint}`,
        data: { error: error.toJSON() },
        isError: true,
      };
    }
  };
  return (server) => {
    server.registerTool(name, { description, inputSchema, annotations }, async (input) => {
      const { text, data, isError = false } = await attempt(input as z.output<Input>);
      return {
        content: [{ type: "text", text }],
        isError,
        ...(data && { structuredContent: { ...data } }),
      };
    });
  };
}
