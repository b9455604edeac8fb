/** Written by scripts/compile-validators.mjs: for each schema, a function that makes its validator. */
declare const makers: Record<string, () => unknown>;
export default makers;
