import type { Listener, Unit } from "../facts.js";
import type { Extent } from "../form.js";
import { either, type Mark, NOTHING, type Value } from "../values.js";

export interface Arguments {
  args: Value[];
  named: Map<string, Value>;
  site: Extent;
  /** Where each argument is written. */
  sites?: readonly Extent[];
  /** Nothing was seen to make this call, so any argument may be given. */
  isUnknown?: boolean;
}

/** What decides whether a function is read again for a call. */
export interface Summary {
  given: Arguments;
  values: Value[];
  marks: readonly Mark[];
  /** Costly, so worked out only when it is needed. */
  signature: string | undefined;
  hasFunction: boolean;
  isTelling: boolean;
}

export type Callable = (given: Arguments, caller: Frame) => Value;

/** What one evaluation shares, over all the files that it reaches. */
export interface Run {
  listener: Listener;
  /** Otherwise each function is read once, with nothing known of its parameters. */
  followsCalls: boolean;
  modules: Map<Unit, Module>;
  /** Functions that nothing has been seen to call yet. */
  uncalled: Set<() => void>;
  /** How many facts the listener has answered. A function within which it grows does something. */
  answered: number;
  nesting: number;
  /** Of the latest call. */
  summary: Summary | null;
  /** The values that variables had before the innermost block that may not run. */
  journal: { scope: Scope; name: string; before: Value }[] | null;
}

export interface Module {
  scope: Scope;
  /** What an import of it gives. */
  value: Value;
  /** Runs it as a script. */
  start?: Callable;
  /** How often other scripts have sourced it. */
  sourced: number;
}

/** Where evaluation stands. */
export interface Frame {
  run: Run;
  unit: Unit;
  scope: Scope;
  returned: Value[];
  printed: Value[];
  /** The standard input. */
  input: Value;
}

export class Scope {
  readonly variables = new Map<string, Value>();
  /** The outside module whose every name was imported. */
  wildcard: string | undefined;

  constructor(readonly outer?: Scope) {
    this.wildcard = outer?.wildcard;
  }

  get(name: string): Value | undefined {
    return this.variables.get(name) ?? this.outer?.get(name);
  }

  /** Where a name is bound, else the outermost scope. */
  homeOf(name: string): Scope {
    return this.variables.has(name) || !this.outer ? this : this.outer.homeOf(name);
  }
}

export function frameFor(run: Run, unit: Unit, scope: Scope, input = NOTHING): Frame {
  return { run, unit, scope, returned: [], printed: [], input };
}

export function setVariable({ run }: Frame, scope: Scope, name: string, value: Value): void {
  const before = run.journal && scope.variables.get(name);
  if (before) run.journal?.push({ scope, name, before });
  // A variable can take on marks later, which a shared value cannot.
  const isShared = value.isFixed && !value.name && value !== NOTHING;
  scope.variables.set(name, isShared ? value.with({}) : value);
}

/** Afterwards, each variable that the step set has either its new value or its old one. */
export function perhaps(frame: Frame, step: () => Value): Value {
  const { run } = frame;
  const outer = run.journal;
  const journal: NonNullable<Run["journal"]> = [];
  run.journal = journal;
  const result = step();
  run.journal = outer;
  const merged = new Set<string>();
  for (const { scope, name, before } of journal) {
    if (merged.has(name)) continue;
    merged.add(name);
    scope.variables.set(name, either([scope.variables.get(name) ?? NOTHING, before]));
  }
  return result;
}

/** Counts a listener's answer. */
export function heard({ run }: Frame, answer: Value | undefined): Value | undefined {
  if (answer) run.answered++;
  return answer;
}
