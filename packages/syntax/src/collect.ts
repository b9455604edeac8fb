import { posix } from "node:path";
import { Evaluator } from "./evaluate/evaluator.js";
import { PATH, URL_OBJECT } from "./evaluate/paths.js";
import type { Call, Command, Import } from "./facts.js";
import type { Extent, Form, Node } from "./form.js";
import type { Language } from "./languages/names.js";
import { HOLE, literal, type Value } from "./values.js";

/** A path that code computes from its own location, or from a variable of the environment. */
export interface AnchoredPath extends Extent {
  /** `file` for the folder that the code is in, else the variable's name. */
  anchor: string;
  /** From the anchor, with forward slashes; `.` for the anchor itself. */
  path: string;
  /** What the expression gives in its language. */
  type: "text" | "path" | "url";
  /** What stands before the path in the same text, such as `--config=`. */
  prefix: string;
  endsInSlash: boolean;
}

export interface Facts {
  imports: Import[];
  calls: Call[];
  commands: Command[];
  /** The outermost expressions that give such a path, whichever way the code goes. */
  paths: AnchoredPath[];
}

// Stand-ins for places that are not known. The folder is deep enough for any real number of `..`.
const HERE = "/\u{f0000}".repeat(40);
const SELF = `${HERE}/\u{f0001}`;
const VARIABLE = "/\u{f0002}";
const STAND_IN = /\/[\u{f0000}-\u{f0002}]/u;
const COMPUTES = /^(?:join|member|operation|call|output)$/;

/** The facts of one file on its own. `anchors` are the variables that paths may start from. */
export function factsOf(language: Language, form: Form, anchors: readonly string[] = []): Facts {
  const facts: Facts = { imports: [], calls: [], commands: [], paths: [] };
  const evaluator = new Evaluator(
    {
      import: (fact) => void facts.imports.push(fact),
      call: (fact) => void facts.calls.push(fact),
      command: (fact) => void facts.commands.push(fact),
      variable: ({ name }) => (anchors.includes(name) ? literal(VARIABLE + name) : undefined),
      expression(node, value) {
        const path = computes(node) && !value.options ? anchoredPath(value) : null;
        if (!path) return;
        // Inner expressions were met first, and this one takes their place.
        while ((facts.paths.at(-1)?.from ?? -1) >= node.from && isWithin(facts.paths.at(-1), node))
          facts.paths.pop();
        facts.paths.push({ ...path, from: node.from, to: node.to });
      },
    },
    { followsCalls: false },
  );
  evaluator.file({ language, form, location: SELF });
  evaluator.finish();
  facts.paths.sort((left, right) => left.from - right.from);
  return facts;
}

/** The anchored path that a value of these facts is, such as an argument of a call. */
export function anchoredPath({ text, name }: Value): Omit<AnchoredPath, keyof Extent> | null {
  const start = text.search(STAND_IN);
  if (start < 0 || text.includes(HOLE)) return null;
  const whole = text.slice(start);
  const variable = whole.startsWith(VARIABLE) ? /\w+/.exec(whole)?.[0] : undefined;
  const path = posix.relative(variable ? VARIABLE + variable : HERE, whole) || ".";
  if (STAND_IN.test(`/${path}`)) return null;
  const type = name === PATH ? "path" : name === URL_OBJECT ? "url" : "text";
  const prefix = text.slice(0, start);
  return { anchor: variable ?? "file", path, type, prefix, endsInSlash: text.endsWith("/") };
}

/** A variable on its own, quoted or not, only repeats what was computed elsewhere. */
function computes(node: Node): boolean {
  const [only, second] = node.kind === "join" ? node.parts : [];
  return only && !second ? computes(only) : COMPUTES.test(node.kind);
}

function isWithin(inner: Extent | undefined, outer: Extent): boolean {
  return inner !== undefined && inner.to <= outer.to;
}
