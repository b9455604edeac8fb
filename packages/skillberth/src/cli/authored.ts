import type { Naming } from "@skillberth/library";
import type { Context } from "./command.js";

/** The paths or names that an author typed, as the library takes them. */
export function namingOf(typed: readonly string[], context: Context): Naming {
  return {
    paths: typed.map((word) => (word.startsWith("~") ? context.resolve(word) : word)),
    onSkip: ({ path, reason }) => context.warn(`Skipped ${context.display(path)}: ${reason}`),
  };
}
