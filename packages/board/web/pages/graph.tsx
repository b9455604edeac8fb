import { graphlib, layout } from "@dagrejs/dagre";
import { Waypoints, ZoomIn, ZoomOut } from "lucide";
import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Graph, GraphNode } from "../../src/wire.js";
import { useResource, useTitle } from "../core/resource.js";
import { navigate, skillPath, useRoute, withQuery } from "../core/router.js";
import { count } from "../core/words.js";
import { Flag } from "../parts/flag.js";
import { Icon } from "../parts/icon.js";
import { Empty, Loaded, Notice, PageHead } from "../parts/states.js";

interface Point {
  x: number;
  y: number;
}

interface Drawing {
  width: number;
  height: number;
  nodes: (GraphNode & Point)[];
  edges: (Graph["edges"][number] & { path: string })[];
}

/** More than this is no longer a picture that anyone can read. */
const MAX_NODES = 150;
const MAX_LABEL = 20;
const BOX = { width: 196, height: 46 };

export function GraphPage(): VNode {
  const { focus = "" } = useRoute().query;
  useTitle("Graph");
  return (
    <>
      <PageHead
        title="Graph"
        lead="Skills and tools that name one another. Arrows point at what is needed."
      />
      <Loaded from={useResource<Graph>("/graph")}>
        {(graph) =>
          graph.nodes.length > 0 ? (
            <Picture graph={graph} focus={focus} />
          ) : (
            <Empty icon={Waypoints} title="No skill names another">
              <p>
                Links come from <code>dependencies</code> and <code>orchestrates</code> in a skill's
                header.
              </p>
            </Empty>
          )
        }
      </Loaded>
    </>
  );
}

function Picture({ graph, focus }: { graph: Graph; focus: string }): VNode {
  const [zoom, setZoom] = useState(1);
  const [lit, setLit] = useState<string | null>(null);
  const wanted = useMemo(() => around(graph, focus), [JSON.stringify(graph), focus]);
  const { width, height, nodes, edges } = useMemo(
    () => draw(graph, wanted.slice(0, MAX_NODES)),
    [wanted],
  );
  return (
    <>
      {wanted.length > MAX_NODES && (
        <Notice tone="info">
          {MAX_NODES} of {count(wanted.length)} are drawn. Focus on a skill to see its part.
        </Notice>
      )}
      <div class="card graph">
        <header>
          <select
            aria-label="Focus"
            value={focus}
            onChange={(event) =>
              navigate(withQuery("/graph", { focus: event.currentTarget.value }))
            }
          >
            <option value="">Everything</option>
            {graph.nodes.map(({ key, name }) => (
              <option key={key} value={key}>
                {name}
              </option>
            ))}
          </select>
          <span class="legend">
            <i /> needs <i class="dashed" /> directs
          </span>
          <div class="actions">
            <button
              type="button"
              class="button bare"
              aria-label="Zoom out"
              onClick={() => setZoom(zoom / 1.3)}
            >
              <Icon of={ZoomOut} />
            </button>
            <button
              type="button"
              class="button bare"
              aria-label="Zoom in"
              onClick={() => setZoom(zoom * 1.3)}
            >
              <Icon of={ZoomIn} />
            </button>
          </div>
        </header>
        <div class="canvas">
          <svg
            viewBox={`0 0 ${width} ${height}`}
            style={{ "--zoom": zoom, "--width": `${width}px` }}
            aria-label="Dependency graph"
          >
            <marker
              id="arrow"
              viewBox="0 0 8 8"
              refX="7"
              refY="4"
              markerWidth="8"
              markerHeight="8"
              markerUnits="userSpaceOnUse"
              orient="auto"
            >
              <path d="M0 0l8 4-8 4z" fill="context-stroke" />
            </marker>
            {edges.map(({ from, to, via, path }) => (
              <path
                key={`${from}\n${to}`}
                d={path}
                class={`edge ${via} ${lit === from || lit === to ? "lit" : ""}`}
                marker-end="url(#arrow)"
              />
            ))}
            {nodes.map((node) => (
              <Box key={node.key} node={node} isFocus={node.key === focus} light={setLit} />
            ))}
          </svg>
        </div>
      </div>
    </>
  );
}

function Box(props: {
  node: GraphNode & Point;
  isFocus: boolean;
  light(key: string | null): void;
}): VNode {
  const { key, id, name, type, missing, x, y } = props.node;
  const [on, off] = [() => props.light(key), () => props.light(null)];
  return (
    <a
      href={id ? skillPath(id) : withQuery("/graph", { focus: key })}
      class={`box ${missing ? "missing" : ""} ${props.isFocus ? "focus" : ""}`}
      onPointerEnter={on}
      onPointerLeave={off}
      onFocus={on}
      onBlur={off}
    >
      <title>{name}</title>
      <g transform={`translate(${x - BOX.width / 2} ${y - BOX.height / 2})`}>
        <rect class="frame" {...BOX} rx="8" />
        <g transform="translate(12 14)">
          <Flag type={type} />
        </g>
        <text x="40" y="20">
          {name.length > MAX_LABEL ? `${name.slice(0, MAX_LABEL - 1)}…` : name}
        </text>
        <text x="40" y="35" class="kind">
          {missing ? `missing ${type}` : type}
        </text>
      </g>
    </a>
  );
}

/** A node with all that it needs and all that needs it, nearest first. Without one, every node. */
function around({ nodes, edges }: Graph, focus: string): string[] {
  if (!nodes.some(({ key }) => key === focus))
    return [...new Set(edges.flatMap(({ from, to }) => [from, to]))];
  const reach = (near: "from" | "to", far: "from" | "to"): Set<string> => {
    const keys = new Set([focus]);
    for (const key of keys) for (const edge of edges) if (edge[near] === key) keys.add(edge[far]);
    return keys;
  };
  return [...new Set([...reach("from", "to"), ...reach("to", "from")])];
}

function draw(graph: Graph, keys: string[]): Drawing {
  // Numbered, because the layout keeps nodes in plain objects and a skill may be called __proto__.
  const numbers = new Map(keys.map((key, index) => [key, `${index}`]));
  const numberOf = (key: string): string => numbers.get(key) ?? "";
  const nodes = graph.nodes.filter(({ key }) => numbers.has(key));
  const edges = graph.edges.filter(({ from, to }) => numbers.has(from) && numbers.has(to));

  const model = new graphlib.Graph();
  model.setGraph({ rankdir: "LR", nodesep: 18, ranksep: 64, marginx: 28, marginy: 28 });
  for (const { key } of nodes) model.setNode(numberOf(key), { ...BOX });
  for (const { from, to } of edges) model.setEdge(numberOf(from), numberOf(to), {});
  layout(model);

  const at = (key: string): Point => model.node(numberOf(key));
  return {
    ...model.graph(),
    nodes: nodes.map((node) => ({ ...node, x: at(node.key).x, y: at(node.key).y })),
    edges: edges.map((edge) => {
      const [start, end] = [at(edge.from), at(edge.to)];
      const points: Point[] = model.edge(numberOf(edge.from), numberOf(edge.to)).points;
      if (end.x <= start.x)
        return { ...edge, path: `M${points.map(({ x, y }) => `${x} ${y}`).join("L")}` };
      // Every other point lies in a column of boxes, where the edge has a lane of its own.
      const lanes = points.slice(1, -1).filter((_, index) => index % 2 === 1);
      return { ...edge, path: curveThrough([start, ...lanes, end]) };
    }),
  };
}

function curveThrough(columns: Point[]): string {
  const half = BOX.width / 2;
  const steps = columns.slice(1).map(({ x, y }, index) => {
    const previous = columns[index] as Point;
    const middle = (previous.x + x) / 2;
    return `${index === 0 ? "M" : "L"}${previous.x + half} ${previous.y}C${middle} ${previous.y} ${middle - 8} ${y} ${x - half - 8} ${y}h7`;
  });
  return steps.join("");
}
