export * from "./audit/index.js";
export * from "./vetting/index.js";
