// For the other Skillberth packages. None of it is promised to stay.

export { temporaryPath } from "./evaluate/paths.js";
export { byName } from "./evaluate/text.js";
export { type Extent, extentAt } from "./form.js";
export { resolveEscapes } from "./languages/escapes.js";
export { spokenIn, titleOf } from "./languages/names.js";
export { absorb, isOpaque, narrowed, withMarks } from "./values.js";
