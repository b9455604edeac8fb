// Names, variables and the parts of values: reading them and binding them.
import type { Extent, Node, NodeOf } from "../form.js";
import {
  absorb,
  across,
  either,
  HOLE,
  listOf,
  literal,
  type Mark,
  NOTHING,
  narrowed,
  UNKNOWN,
  unknown,
  Value,
  withMarks,
} from "../values.js";
import { evaluate } from "./evaluate.js";
import { type Frame, setVariable } from "./frame.js";
import { sharersOf } from "./lineage.js";
import { folderOf, pathMember } from "./paths.js";

export const ENVIRONMENT = "environment";
/** The name of a method that is called by being read. */
export const GETTER = "getter";
const WHOLE_ENVIRONMENT: Mark = { kind: ENVIRONMENT, name: "the whole environment", part: null };
const ENVIRONMENTS = /^(?:os\.environb?|(?:process|Bun|Deno|import\.meta)\.env)$/;
const GLOBAL_OBJECT = /^(?:globalThis|global|window|builtins|__builtins__)$/;
/** Python's own, which `from a import *` is taken to leave alone. */
const BUILT_IN = /^(?:open|eval|exec|print|str|len|dict|list|getattr|__\w+__)$/;

/** What the languages call the running program and the file that it is in. */
const KNOWN = new Map<string, (location: string) => string>([
  ["__file__", (location) => location],
  ["__filename", (location) => location],
  ["import.meta.url", (location) => location],
  ["import.meta.filename", (location) => location],
  ["__dirname", folderOf],
  ["import.meta.dirname", folderOf],
  ["$profile", () => "~/Documents/PowerShell/Microsoft.PowerShell_profile.ps1"],
  ["os.pardir", () => ".."],
  ["os.path.pardir", () => ".."],
  ["os.sep", () => "/"],
  ["path.sep", () => "/"],
  ["sys.executable", () => "python"],
  ["process.execPath", () => "node"],
]);

/** Something outside the code, by its dotted name. */
export function outside(name: string, { unit }: Frame): Value {
  const known = KNOWN.get(name);
  if (known) return literal(known(unit.location));
  const isEnvironment =
    ENVIRONMENTS.test(name) || (name === "ENV" && /^(?:powershell|ruby)$/.test(unit.language));
  const value = new Value(HOLE, isEnvironment ? [WHOLE_ENVIRONMENT] : undefined);
  value.name = isEnvironment ? ENVIRONMENT : name;
  value.isFixed = true;
  return value;
}

export function nameValue(name: string, frame: Frame): Value {
  const { scope } = frame;
  const bound = scope.get(name);
  if (bound) return bound;
  return outside(
    scope.wildcard && !BUILT_IN.test(name) ? `${scope.wildcard}.${name}` : name,
    frame,
  );
}

export function variableValue(node: NodeOf<"variable">, frame: Frame): Value {
  return frame.scope.get(`$${node.name}`) ?? environmentVariable(node.name, node, frame);
}

export function environmentVariable(name: string, { from, to }: Extent, frame: Frame): Value {
  if (name === "HOME" || name === "USERPROFILE") return literal("~");
  if (name.includes(HOLE)) return UNKNOWN;
  return frame.run.listener.variable?.({ unit: frame.unit, from, to, name }) ?? UNKNOWN;
}

export function memberOf(object: Value, key: Value, site: Extent, frame: Frame): Value {
  if (!object.options && !key.options) return plainMember(object, key.text, site, frame);
  return across([object, key], ([one, name]) =>
    plainMember(one as Value, (name as Value).text, site, frame),
  );
}

/** Any one of a list's items, or of a record's values or keys. */
export function elementOf(whole: Value, keys = false): Value {
  return across([whole], ([one]) => {
    const { items, fields, marks } = one as Value;
    if (fields && keys) return either([...fields.keys()].map(literal));
    const parts = items ?? (fields && [...fields.values()]);
    return parts?.length ? either(parts) : unknown(marks);
  });
}

export function bind(target: Node, value: Value, frame: Frame, local: boolean): void {
  switch (target.kind) {
    case "name":
    case "variable": {
      const name = target.kind === "name" ? target.name : `$${target.name}`;
      setVariable(frame, local ? frame.scope : frame.scope.homeOf(name), name, value);
      return;
    }
    case "member":
      setMember(evaluate(target.object, frame), evaluate(target.key, frame).text, value);
      return;
    case "list":
      target.items.forEach((item, index) => {
        const part =
          item.kind === "spread"
            ? (value.items && listOf(value.items.slice(index))) || value
            : across([value], ([one]) => one?.items?.[index] ?? unknown(value.marks));
        bind(item, part, frame, local);
      });
      return;
    case "record":
      for (const { key, value: inner } of target.fields) {
        const part = key === null ? value : memberOf(value, literal(key), inner, frame);
        bind(inner, part, frame, local);
      }
      return;
    case "spread":
      bind(target.value, value, frame, local);
      return;
    // A target with a default.
    case "assign":
      bind(target.target, either([value, evaluate(target.value, frame)]), frame, local);
      return;
    default:
  }
}

/** A field keeps its earlier values too, since methods may be called in any order. */
export function setMember(object: Value, key: string, value: Value): void {
  for (const one of object.options ?? [object]) {
    if (one.isFixed) continue;
    one.fields ??= new Map();
    const fresh = value === UNKNOWN ? value.with({}) : value;
    for (const fields of sharersOf(one.fields)) {
      fields.set(key, either([fresh, fields.get(key) ?? NOTHING]));
    }
  }
  // An object of a class is asked for its fields, and is seldom handed over whole.
  if (!object.callable) absorb(object, value.marks);
}

function plainMember(object: Value, key: string, site: Extent, frame: Frame): Value {
  const { name, fields, items, marks } = object;
  if (name === ENVIRONMENT) return environmentVariable(key, site, frame);
  if (key === HOLE && (fields || items)) return withMarks(elementOf(object), narrowed(marks));
  const known = fields?.get(key) ?? (items && /^-?\d+$/.test(key) ? items.at(+key) : undefined);
  if (known?.name === GETTER && known.callable)
    return known.callable({ args: [], named: new Map(), site }, frame);
  if (known) return known;
  if (name && object.isFixed)
    return outside(GLOBAL_OBJECT.test(name) ? key : dotted(name, key), frame);
  const ofPath = pathMember(object, key);
  if (ofPath) return ofPath;
  if (!name && marks.length === 0 && object.isFixed) return UNKNOWN;
  const part = new Value(HOLE, narrowed(marks));
  part.name = name && dotted(name, key);
  part.owner = object;
  return part;
}

export function dotted(name: string | undefined, key: string): string {
  return `${name && name.length < 100 ? name : ""}.${key.length < 100 ? key : ""}`;
}
