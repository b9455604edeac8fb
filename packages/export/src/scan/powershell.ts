import type { Facts } from "@skillberth/syntax";
import { placeOf, type Reference, type Scan } from "./reference.js";
import { markWaypoints } from "./waypoints.js";

export function powershellScan({ commands, paths }: Facts): Scan {
  const loaded = commands.flatMap(({ words: [program], nodes: [, first] }) =>
    first && /^(?:\.|import-module)$/.test(program?.text ?? "") ? first : [],
  );
  const references = paths.map((path): Reference => {
    const isLoaded = loaded.some(({ from, to }) => from <= path.from && path.to <= to);
    const spell: Reference["spell"] = ({ fromFile }) =>
      `"$PSScriptRoot/${fromFile.replace(/["$`]/g, "`$&")}${path.endsInSlash ? "/" : ""}"`;
    return { ...placeOf(path), kind: isLoaded ? "import" : "path", spell };
  });
  return { references: markWaypoints(references) };
}
