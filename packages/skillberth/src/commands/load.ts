import type { Context, Outcome } from "../cli/command.js";
import { withLibrary } from "../cli/library.js";
import { oneLine } from "../cli/terminal.js";

export function run(
  { name, wrap }: { name: string; wrap?: boolean },
  context: Context,
): Promise<Outcome> {
  return withLibrary(context, async (library) => {
    const served = await library.load(name);
    if (!wrap && !context.json) {
      if (served.label) context.warn(served.label);
      if (served.files.length > 0) context.note(oneLine(`Its files are in ${served.dir}`));
    }
    return { data: served, text: wrap ? `${served.content}\n` : served.body, verbatim: true };
  });
}
