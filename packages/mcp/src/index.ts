export { type ForgeToolOptions, forgeTools } from "./forge-tools.js";
export { createServer, type ServerOptions, serveLibrary } from "./server.js";
export { defineTool, type Tool, type ToolDefinition, type ToolResult } from "./tool.js";
