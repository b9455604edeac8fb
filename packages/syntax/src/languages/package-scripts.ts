import { Excerpt } from "./excerpt.js";
import { fieldAt, lowerJson, stringsOf } from "./json.js";
import type { Lower } from "./lowering.js";
import { lowerShell } from "./shell.js";

/** The `scripts` of a package.json, each of which npm hands to a shell. */
export const lowerPackageScripts: Lower = (source, parse) =>
  lowerJson(source, (root, offset) =>
    (fieldAt(root, "scripts")?.children ?? [])
      .flatMap(({ children }) => stringsOf(children?.[1], offset))
      .map((script) => new Excerpt().add(script.text, script).lower(lowerShell, parse, false)),
  );
