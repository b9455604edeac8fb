import type { Import, Unit } from "../facts.js";
import type { NodeOf } from "../form.js";
import { either, HOLE, listOf, literal, recordOf, UNKNOWN, type Value } from "../values.js";
import { evaluateBlock } from "./evaluate.js";
import { type Frame, frameFor, type Module, type Run, Scope, setVariable } from "./frame.js";
import { followed } from "./functions.js";
import { memberOf, outside } from "./members.js";

const MAX_NESTING = 200;
const MAX_SOURCINGS = 8;

/** Reads a file's top level, once. */
export function moduleOf(unit: Unit, run: Run): Module {
  const known = run.modules.get(unit);
  if (known) return known;
  const scope = new Scope();
  const exported = recordOf(new Map());
  const common = recordOf(new Map([["exports", exported]]));
  const module: Module = { scope, value: recordOf(scope.variables, []), sourced: 0 };
  run.modules.set(unit, module);
  scope.variables.set("module", common).set("exports", exported);

  const { journal } = run;
  run.journal = null;
  evaluateBlock(unit.form.body, frameFor(run, unit, scope));
  run.journal = journal;
  const assigned = common.fields?.get("exports");
  const latest = assigned?.options?.[0] ?? assigned;
  if (latest && (latest.callable || latest.fields?.size)) module.value = latest;
  return module;
}

export function evaluateImport(node: NodeOf<"import">, frame: Frame): Value {
  const module = loadModule(node, frame);
  const { scope } = frame;
  for (const { local, imported } of node.bindings) {
    if (imported === "*") {
      if (module.isFixed && local !== "") scope.wildcard = module.name;
      for (const [name, value] of module.fields ?? []) setVariable(frame, scope, name, value);
    } else if (imported === null) bindModule(local, module, frame);
    else setVariable(frame, scope, local, importedFrom(module, imported, node, frame));
  }
  return module;
}

export function loadModule(fact: Omit<Import, "unit">, frame: Frame): Value {
  const { from, to, module, at, bindings } = fact;
  if (module.includes(HOLE)) return UNKNOWN;
  frame.run.listener.import?.({ unit: frame.unit, from, to, module, at, bindings });
  const installed = outside(module.replace(/^(?:node|npm):/, "").replaceAll("/", "."), frame);
  return ownModule(module, installed, frame) ?? installed;
}

/** A shell script that is sourced leaves its variables and functions behind. */
export function source(path: string, frame: Frame): void {
  const found = frame.run.listener.find?.(path, frame.unit);
  if (!found || frame.run.nesting > MAX_NESTING) return;
  const { unit } = found;
  const module = moduleOf(unit, frame.run);
  // Read again in place, its functions see the variables of the script that sourced it.
  if (module.sourced++ < MAX_SOURCINGS) evaluateBlock(unit.form.body, { ...frame, unit });
  else
    for (const [name, value] of module.scope.variables)
      setVariable(frame, frame.scope, name, value);
}

/** What one of the code's own shell scripts prints, when it is run with these words. */
export function runScript(path: string, args: Value[], frame: Frame): Value | undefined {
  const { run } = frame;
  const unit = run.listener.find?.(path, frame.unit)?.unit;
  if (unit?.language !== "shell" || run.nesting > MAX_NESTING) return undefined;
  const module = moduleOf(unit, run);
  module.start ??= followed(
    wholeOf(unit),
    frameFor(run, unit, module.scope),
    (given, caller) => {
      const inner = frameFor(run, unit, new Scope(), caller.input);
      inner.scope.variables.set("$@", listOf(given.args));
      evaluateBlock(unit.form.body, inner);
      return either(inner.printed);
    },
    true,
  );
  return module.start({ args, named: new Map(), site: wholeOf(unit) }, frame);
}

function wholeOf({ form }: Unit): { from: number; to: number } {
  return { from: form.body[0]?.from ?? 0, to: form.body.at(-1)?.to ?? 0 };
}

function ownModule(specifier: string, installed: Value, frame: Frame): Value | undefined {
  const { run, unit } = frame;
  const found = run.listener.find?.(specifier, unit);
  if (!found || found.unit === unit || run.nesting > MAX_NESTING) return undefined;
  const { value } = moduleOf(found.unit, run);
  return found.isSure ? value : either([value, installed]);
}

function importedFrom(module: Value, name: string, node: NodeOf<"import">, frame: Frame): Value {
  const own = module.fields?.get(name);
  if (own) return own;
  if (name === "default") return module;
  const member = memberOf(module, literal(name), node, frame);
  if (frame.unit.language !== "python") return member;
  // `from package import module`.
  const specifier = node.module.endsWith(".") ? node.module + name : `${node.module}.${name}`;
  return ownModule(specifier, member, frame) ?? member;
}

/** `import a.b` binds `a`. */
function bindModule(local: string, module: Value, frame: Frame): void {
  const [first = "", ...rest] = local.split(".");
  const nested = rest.reduceRight((inner, key) => recordOf(new Map([[key, inner]])), module);
  const isOutside = module.isFixed && rest.length > 0;
  setVariable(frame, frame.scope, first, isOutside ? outside(first, frame) : nested);
}
