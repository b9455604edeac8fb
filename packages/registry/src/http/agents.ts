// Imported on need in place of undici, whose named exports a bundled `import()` would lose.
export { Agent, ProxyAgent } from "undici";
