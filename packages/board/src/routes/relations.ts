// How skills bear on one another.
import type { HierarchyNode } from "@skillberth/library";
import type { LiveLibrary } from "../live/live.js";
import type { Rows } from "../live/rows.js";
import { displayPath } from "../steps/paths.js";
import type { Branch, Graph } from "../wire.js";

export function graphOf(rows: Rows): Graph {
  const { nodes, edges } = rows.catalogue.graph();
  const linked = new Set(edges.flatMap(({ from, to }) => [from, to]));
  return { nodes: nodes.filter(({ id }) => linked.has(id)).map((it) => rows.nodeOf(it)), edges };
}

/** Who directs and needs whom; then every other skill, under the folder that it was found in. */
export function hierarchyOf({ workspace }: LiveLibrary, rows: Rows): Branch[] {
  const placed = new Set<string | null>();
  const grow = (node: HierarchyNode): Branch => {
    const own = rows.nodeOf(node);
    placed.add(own.id);
    const cut = { cycle: "a cycle", repeated: "listed above" };
    const note = node.cut ? cut[node.cut] : node.via === "orchestrates" ? "directed" : null;
    return { ...own, note, children: node.children.map(grow) };
  };
  const linked = rows.catalogue.hierarchy().map(grow);

  const folders = new Map<string, Branch>();
  for (const skill of rows.directory.listed()) {
    const id = rows.idOf(skill);
    if (placed.has(id)) continue;
    const { root, name, type, state, broken, shadowed } = skill;
    const folder = folders.get(root) ?? {
      ...{ key: root, name: displayPath(workspace, root), type: "folder" },
      ...{ id: null, missing: false, note: null, children: [] },
    };
    const note = broken ? "broken" : shadowed ? "shadowed" : null;
    folder.children.push({
      key: id,
      id,
      name,
      type,
      missing: state === "missing",
      note,
      children: [],
    });
    folders.set(root, folder);
  }
  return [...linked, ...folders.values()];
}
