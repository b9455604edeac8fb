import type { Context, Outcome } from "../cli/command.js";
import { withLibrary } from "../cli/library.js";

export function run({ budget }: { budget: number }, context: Context): Promise<Outcome> {
  return withLibrary(context, async (library) => {
    const menu = await library.menu({ budget });
    return { data: menu, text: menu.text };
  });
}
