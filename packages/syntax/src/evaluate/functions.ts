import type { Extent, NodeOf, Parameter } from "../form.js";
import {
  either,
  listOf,
  type Mark,
  marksOf,
  NOTHING,
  recordOf,
  signatureOf,
  UNKNOWN,
  unknown,
  type Value,
  withMarks,
} from "../values.js";
import { invoke } from "./calls.js";
import { evaluate, evaluateBlock } from "./evaluate.js";
import {
  type Arguments,
  type Callable,
  type Frame,
  frameFor,
  Scope,
  type Summary,
  setVariable,
} from "./frame.js";
import { inherit } from "./lineage.js";
import { bind, GETTER, setMember } from "./members.js";

/**
 * A function is read again for each new set of arguments, until it has cost this many characters,
 * so that the work stays linear. Marked arguments have an allowance of their own.
 */
const ALLOWANCE = { idle: 2_000, busy: 200_000 };
const MIN_VISITS = { idle: 2, busy: 16 };
/** A script is read in full with nothing known of its arguments, so further readings only add to that. */
const SCRIPT_VISITS = 4;
/** A function with no arguments may still meet other variables at each call. */
const BARE_VISITS = 4;
/** Telling arguments apart has a cost too, in characters. */
const MAX_COMPARED = 2_000_000;
const MAX_NESTING = 300;

interface History {
  visits: [plain: number, marked: number];
  /** Something in it mattered to the listener. */
  isBusy: boolean;
  isRunning: boolean;
  compared: number;
}

const histories = new WeakMap<Frame["run"], Map<Extent, History>>();

export function defineFunction(node: NodeOf<"function">, frame: Frame): Value {
  const callable = followed(node, frame, (given, caller) => {
    const inner = frameFor(frame.run, frame.unit, new Scope(frame.scope), caller.input);
    bindParameters(node.parameters, node.takesFlags ? withFlagsNamed(given) : given, inner);
    evaluate(node.body, inner);
    return either([...inner.returned, ...inner.printed]);
  });
  return UNKNOWN.with({ callable, name: node.isGetter ? GETTER : undefined });
}

/** Makes a body callable within bounds, and sees that it is read even if nothing calls it. */
export function followed(body: Extent, frame: Frame, enter: Callable, isScript = false): Callable {
  const { run, unit } = frame;
  const history = historyOf(body, frame);
  const results = new Map<string, Value>();
  let latest = UNKNOWN;

  const giveUp = (marks: readonly Mark[], isLoss: boolean): Value => {
    if (isLoss) run.listener.limit?.({ from: body.from, to: body.to, unit });
    const rough = latest.name ? UNKNOWN.with({ name: latest.name }) : UNKNOWN;
    return withMarks(rough, isScript ? latest.marks : marks);
  };

  const callable: Callable = (given, caller) => {
    const summary = summaryOf(given, caller);
    const { values, marks } = summary;
    if (history.compared > MAX_COMPARED) return giveUp(marks, history.isBusy);
    summary.signature ??= run.followsCalls ? signatureOfAll(values) : "";
    const { signature } = summary;
    history.compared += signature.length + 50;
    const hasFunction = run.followsCalls && summary.hasFunction;
    const known = hasFunction ? undefined : results.get(signature);
    const isBare = run.followsCalls && history.isBusy && !isScript && values.length === 1;
    if (known && !(isBare && history.visits[0] < BARE_VISITS)) return known;
    if (history.isRunning) return unknown(marks);
    if (run.nesting > MAX_NESTING) return giveUp(marks, true);

    const kind = history.isBusy || summary.isTelling ? "busy" : "idle";
    const bySize = Math.max(MIN_VISITS[kind], ALLOWANCE[kind] / (body.to - body.from + 50));
    const isOptional = isScript && marks.length === 0;
    if (history.visits[marks.length > 0 ? 1 : 0]++ >= (isOptional ? SCRIPT_VISITS : bySize))
      return giveUp(marks, history.isBusy && !isOptional);

    run.uncalled.delete(visit);
    const { answered, journal } = run;
    history.isRunning = true;
    run.journal = null;
    latest = enter(run.followsCalls ? given : unknownArguments(body), caller);
    history.isRunning = false;
    run.journal = journal;
    // The body may have marked what it was given.
    run.summary = null;
    history.isBusy ||= run.answered > answered;
    results.set(signature, latest);
    return latest;
  };
  const visit = (): void => {
    callable(unknownArguments(body), frameFor(run, unit, frame.scope));
  };
  if (history.visits[0] + history.visits[1] === 0) run.uncalled.add(visit);
  return callable;
}

/** A method may be any of a hundred overrides, which are all called with the same arguments. */
function summaryOf(given: Arguments, { run, input }: Frame): Summary {
  if (run.summary?.given === given) return run.summary;
  const values = [...given.args, input];
  for (const value of given.named.values()) values.push(value);
  run.summary = {
    given,
    values,
    marks: marksOf(values),
    signature: undefined,
    hasFunction: values.some(({ callable, fields }) => callable && !fields),
    isTelling: values.some(isTelling),
  };
  return run.summary;
}

function signatureOfAll(values: readonly Value[]): string {
  return values.map((value) => signatureOf(value)).join("\n");
}

/** It could make a function that has done nothing so far do something. */
function isTelling({ marks, callable, isFixed, name, text }: Value): boolean {
  const isOutside = isFixed && name !== undefined;
  return marks.length > 0 || callable !== undefined || isOutside || /^~|:\/\//.test(text);
}

/** One object stands for a class and all its objects. */
export function defineClass(node: NodeOf<"class">, frame: Frame): Value {
  const bases = node.bases.map((base) => evaluate(base, frame));
  const fields = inherit(bases.find((base) => base.callable && base.fields)?.fields);
  const object = recordOf(fields, []);
  object.name = bases.find((base) => base.name)?.name;
  object.callable = (given, caller) => {
    const make = fields.get("constructor");
    if (make) invoke(make, given, caller);
    else for (const [key, value] of given.named) setMember(object, key, value);
    return object;
  };

  const around = new Scope(frame.scope);
  for (const name of ["self", "this", "cls", "super"]) around.variables.set(name, object);
  const members = new Scope(around);
  // Methods do not see each other by their bare names, so they are defined in the scope around.
  for (const member of node.body) {
    if (member.kind === "function" && member.name)
      setMember(object, member.name, defineFunction(member, { ...frame, scope: around }));
    else evaluateBlock([member], { ...frame, scope: members });
  }
  for (const [key, value] of members.variables) setMember(object, key, value);

  // Last, so that it is the first to be read, and methods find the fields that it sets.
  frame.run.uncalled.add(() => object.callable?.(unknownArguments(node), frame));
  if (node.name) setVariable(frame, frame.scope, node.name, object);
  return object;
}

function historyOf(body: Extent, { run }: Frame): History {
  const all = histories.get(run) ?? new Map<Extent, History>();
  const history = all.get(body) ?? { visits: [0, 0], isBusy: false, isRunning: false, compared: 0 };
  histories.set(run, all.set(body, history));
  return history;
}

function unknownArguments(site: Extent): Arguments {
  return { args: [], named: new Map(), site, isUnknown: true };
}

function withFlagsNamed(given: Arguments): Arguments {
  const [args, named]: [Value[], Map<string, Value>] = [[], new Map()];
  let flag: string | undefined;
  for (const arg of given.args) {
    const name = /^-([a-z]\w*)$/i.exec(arg.text)?.[1];
    if (!name && flag) named.set(`$${flag.toLowerCase()}`, arg);
    else if (!name) args.push(arg);
    flag = name;
  }
  return { ...given, args, named };
}

function bindParameters(parameters: readonly Parameter[], given: Arguments, frame: Frame): void {
  const { args, named, isUnknown } = given;
  frame.scope.variables.set("$@", isUnknown ? UNKNOWN : listOf(args));
  let next = 0;
  parameters.forEach(({ target, fallback, named: takesNamed }, index) => {
    let value = (target.kind === "name" ? named.get(target.name) : undefined) ?? args[next++];
    if (takesNamed) value = recordOf(new Map(named));
    else if (target.kind === "spread" && !isUnknown) value = listOf(args.slice(index));
    const preset = fallback ? evaluate(fallback, frame) : NOTHING;
    const isPreset = fallback && !isUnknown && preset !== NOTHING;
    bind(target, value ?? (isPreset ? preset : either([preset, UNKNOWN])), frame, true);
  });
}
