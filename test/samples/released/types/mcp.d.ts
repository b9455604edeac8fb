import { Workspace } from "./workspace.js";
import { McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { Readable, Writable } from 'node:stream';
import { Library } from "./library.js";
interface ToolResult {
    text: string;
    data?: object;
    isError?: boolean;
}
interface ToolDefinition<Input extends z.ZodObject> {
    name: string;
    description: string;
    input: Input;
    readOnly?: boolean;
    openWorld?: boolean;
    run(input: z.output<Input>): ToolResult | Promise<ToolResult>;
}
type Tool = (server: McpServer) => void;
declare function defineTool<Input extends z.ZodObject>(definition: ToolDefinition<Input>): Tool;
interface ToolOptions {
    write?: boolean;
    onCreate?(skill: {
        name: string;
        type: string;
        path: string;
    }): unknown;
}
interface ForgeToolOptions extends Pick<ToolOptions, "onCreate"> {
    dryRun?: boolean;
}
declare function forgeTools(workspace: Workspace, options?: ForgeToolOptions): Tool[];
interface ServerOptions extends ToolOptions {
    tools?: readonly Tool[];
}
declare function createServer(library: Library, options?: ServerOptions): McpServer;
declare function serveLibrary(library: Library, { input, output, ...options }: ServerOptions & {
    input: Readable;
    output: Writable;
}): Promise<void>;
export { createServer, defineTool, forgeTools, serveLibrary };
export type { ForgeToolOptions, ServerOptions, Tool, ToolDefinition, ToolResult };
