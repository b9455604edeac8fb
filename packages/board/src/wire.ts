// What the server sends and the page reads. It imports no package, so that the page is checked
// without Node's types; the compiler holds the packages' own types to these shapes in `routes/`.
export * from "./wire/addresses.js";
export * from "./wire/common.js";
export * from "./wire/library.js";
export * from "./wire/policy.js";
export * from "./wire/review.js";
