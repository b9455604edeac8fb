import type { HierarchyNode } from "@skillberth/library";
import type { Context, Outcome } from "../cli/command.js";
import { parseType, warnOfSkipped, withLibrary } from "../cli/library.js";
import { oneLine, style } from "../cli/terminal.js";

const CUTS = { cycle: "cycle", repeated: "see above" };

export function run(input: { type?: string }, context: Context): Promise<Outcome> {
  const type = parseType(input.type);
  return withLibrary(context, async (library) => {
    const catalogue = await library.read();
    const { skipped } = catalogue;
    const hierarchy = catalogue.hierarchy(type);
    warnOfSkipped(context, skipped);
    const nothing = type
      ? `There is no skill of the type ${type}.`
      : "There are only plain skills, and none names another. `skillberth list` shows them.";
    return {
      data: { hierarchy, skipped },
      text:
        hierarchy.length === 0
          ? nothing
          : hierarchy.flatMap((top) => [label(top), ...branches(top, "")]),
    };
  });
}

function branches({ children }: HierarchyNode, indent: string): string[] {
  return children.flatMap((child, index) => {
    const [twig, stem] = index === children.length - 1 ? ["└─ ", "   "] : ["├─ ", "│  "];
    return [indent + twig + label(child), ...branches(child, indent + stem)];
  });
}

function label({ name, type, via, cut, missing }: HierarchyNode): string {
  const facts = [type, via === "orchestrates" && "orchestrated", cut && CUTS[cut]].filter(Boolean);
  return `${oneLine(name)} ${style.dim(`(${facts.join(", ")})`)}${missing ? style.red(" missing") : ""}`;
}
