/** Written by scripts/compile-validators.mjs: for each schema, its validator as CommonJS source. */
declare const sources: Record<string, string>;
export default sources;
