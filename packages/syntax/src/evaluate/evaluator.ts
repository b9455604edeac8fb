import type { Listener, Unit } from "../facts.js";
import { either, type Value } from "../values.js";
import { evaluateBlock } from "./evaluate.js";
import { frameFor, type Run, Scope } from "./frame.js";
import { moduleOf } from "./modules.js";

export interface EvaluatorOptions {
  /** When false, each function is read once with nothing known of its parameters. Default: true. */
  followsCalls?: boolean;
}

/** Follows values through the files of one program, runs none, and tells a listener the facts. */
export class Evaluator {
  readonly #run: Run;

  constructor(listener: Listener, { followsCalls = true }: EvaluatorOptions = {}) {
    this.#run = {
      listener,
      followsCalls,
      modules: new Map(),
      uncalled: new Set(),
      answered: 0,
      nesting: 0,
      summary: null,
      journal: null,
    };
  }

  /** Reads a file, unless another has led to it already. */
  file(unit: Unit): void {
    moduleOf(unit, this.#run);
  }

  /** Reads code that shares its variables with other pieces, as a document's samples do. Gives what it prints. */
  piece(unit: Unit, scope: Scope = new Scope(), input?: Value): Value {
    const frame = frameFor(this.#run, unit, scope, input);
    evaluateBlock(unit.form.body, frame);
    return either(frame.printed);
  }

  /** Reads the functions that nothing was seen to call. Last first, as callers tend to follow their helpers. */
  finish(): void {
    const { uncalled } = this.#run;
    while (uncalled.size > 0) {
      for (const visit of [...uncalled].reverse()) if (uncalled.delete(visit)) visit();
    }
  }
}
