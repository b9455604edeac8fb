import type { Need } from "@skillberth/discover";
import type { SkillType } from "@skillberth/schema";
import { groupBy } from "@skillberth/schema";
import { isWinner, type Skill } from "../skill.js";

export interface GraphNode {
  /** A skill's name; `tool:<name>` for a tool. */
  id: string;
  name: string;
  type: SkillType | "tool";
  /** Whether a header names a skill that the library does not have. Tools are not looked up. */
  missing: boolean;
}

export interface Graph {
  nodes: GraphNode[];
  edges: { from: string; to: string; via: Need["via"] }[];
}

export interface HierarchyNode extends GraphNode {
  /** How its parent names it; null at the top. */
  via: Need["via"] | null;
  /** Why its children are not given here: it is its own ancestor, or they were given earlier. */
  cut: "cycle" | "repeated" | null;
  children: HierarchyNode[];
}

/** From those that direct to those that are directed. Plain skills appear only with a link. */
const RANKS: readonly string[] = [
  "os",
  "agent",
  "expert",
  "partner",
  "service",
  "connector",
  "workflow",
  "skill",
];

export function graphOf(catalogue: { list(): Skill[]; find(name: string): Skill | null }): Graph {
  const winners = catalogue.list().filter(isWinner);
  const nodes = new Map<string, GraphNode>(
    winners.map(({ name, type }) => [name, { id: name, name, type, missing: false }]),
  );
  const edges: Graph["edges"] = [];

  const nodeFor = ({ name, kind }: Need): GraphNode => {
    if (kind === "tool") return { id: `tool:${name}`, name, type: kind, missing: false };
    const skill = catalogue.find(name) ?? catalogue.find(name.replace(/\.md$/i, ""));
    return nodes.get(skill?.name ?? name) ?? { id: name, name, type: kind, missing: true };
  };
  for (const { name: from, needs } of winners) {
    const linked = new Set<string>();
    for (const need of needs) {
      const node = nodeFor(need);
      nodes.set(node.id, node);
      if (!linked.has(node.id)) edges.push({ from, to: node.id, via: need.via });
      linked.add(node.id);
    }
  }
  return { nodes: [...nodes.values()], edges };
}

/** With a type, every skill of that type is at the top. Without, those that nothing else names. */
export function hierarchyOf({ nodes, edges }: Graph, type?: SkillType): HierarchyNode[] {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const below = groupBy(edges, ({ from }) => from);
  const shown = new Set<string>();
  const ancestors = new Set<string>();

  const grow = (node: GraphNode, via: HierarchyNode["via"]): HierarchyNode => {
    const links = below.get(node.id) ?? [];
    if (ancestors.has(node.id)) return { ...node, via, cut: "cycle", children: [] };
    if (via && shown.has(node.id) && links.length > 0)
      return { ...node, via, cut: "repeated", children: [] };
    shown.add(node.id);
    ancestors.add(node.id);
    const children = links.map((link) => grow(byId.get(link.to) as GraphNode, link.via));
    ancestors.delete(node.id);
    return { ...node, via, cut: null, children };
  };

  const present = nodes.filter((node) => !node.missing && node.type !== "tool");
  if (type) return present.filter((node) => node.type === type).map((node) => grow(node, null));

  const named = new Set(edges.map(({ to }) => to));
  const candidates = present
    .filter((node) => node.type !== "skill" || below.has(node.id))
    .sort((left, right) => RANKS.indexOf(left.type) - RANKS.indexOf(right.type));
  const tops = candidates.filter(({ id }) => !named.has(id)).map((node) => grow(node, null));
  // What is left lies in a cycle that nothing outside it names.
  for (const node of candidates) if (!shown.has(node.id)) tops.push(grow(node, null));
  return tops;
}
