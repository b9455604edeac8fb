import type { Extent, Node, NodeOf } from "../form.js";
import { across, either, marksOf, NOTHING, unknown, type Value, withMarks } from "../values.js";
import { BUILT_INS } from "./built-ins.js";
import { evaluate, evaluateAll } from "./evaluate.js";
import { type Frame, heard } from "./frame.js";
import { runScript } from "./modules.js";

/** A command's place in its pipeline. */
interface Stage {
  from: number;
  upstream: Value[][];
  isLast: boolean;
}

const SHELL = /(?:^|\/)(?:ba|z|da)?sh$/;
/** A stream that is closed, or joined to another. */
const NO_FILE = /^(?:\d|-|\/dev\/(?:null|std(?:out|err)|tty))$/;

export function evaluateCommand(node: NodeOf<"command">, frame: Frame): Value {
  const output = runCommand(node, frame, { from: node.from, upstream: [], isLast: true });
  if (output !== NOTHING) frame.printed.push(output);
  return output;
}

export function evaluatePipeline({ from, stages }: NodeOf<"pipeline">, frame: Frame): Value {
  const upstream: Value[][] = [];
  let stream = frame.input;
  stages.forEach((node, index) => {
    // A fact starts with the pipeline that led to it, within reason.
    const start = node.from - from < 2000 ? from : node.from;
    const stage = { from: start, upstream, isLast: index === stages.length - 1 };
    stream =
      node.kind === "command"
        ? runCommand(node, { ...frame, input: stream }, stage)
        : outputOf(node, frame, stream);
  });
  if (stream !== NOTHING) frame.printed.push(stream);
  return stream;
}

/** What a node prints. An expression that stands where a command may, as in PowerShell, prints its value. */
export function outputOf(node: Node, frame: Frame, input: Value): Value {
  const inner: Frame = { ...frame, printed: [], input };
  const value = evaluate(node, inner);
  const isStatement = /^(?:block|maybe|loop|assign|test)$/.test(node.kind);
  return inner.printed.length > 0 || isStatement ? either(inner.printed) : value;
}

function runCommand(node: NodeOf<"command">, frame: Frame, stage: Stage): Value {
  const site = { from: stage.from, to: node.to };
  const words = evaluateAll(node.words, frame);
  const targets = node.redirects.map(({ target }) => evaluate(target, frame));
  const redirect = (target: Value, content: Value | null): Value =>
    across([target], ([one]) => {
      const path = one as Value;
      if (NO_FILE.test(path.text)) return NOTHING;
      const fact = { unit: frame.unit, ...site, path, content, words };
      return heard(frame, frame.run.listener.redirection?.(fact)) ?? unknown(path.marks);
    });

  let { input } = frame;
  node.redirects.forEach(({ operator }, index) => {
    const target = targets[index] as Value;
    if (operator === "<<") input = target;
    if (operator === "<") input = withMarks(redirect(target, null), target.marks);
  });

  const inner = input === frame.input ? frame : { ...frame, input };
  // `$(<file)` has neither.
  let output = node.body ? outputOf(node.body, frame, input) : input;
  if (words.length > 0) output = runWords(words, node, site, stage, inner);
  if (stage.upstream.push(words) > 2) stage.upstream.shift();

  let printed = output;
  node.redirects.forEach(({ operator }, index) => {
    if (operator === "2>") redirect(targets[index] as Value, unknown(output.marks));
    if (operator !== ">") return;
    redirect(targets[index] as Value, output);
    printed = NOTHING;
  });
  return printed;
}

function runWords(
  all: Value[],
  node: NodeOf<"command">,
  site: Extent,
  { upstream, isLast }: Stage,
  frame: Frame,
): Value {
  const { unit, run, scope } = frame;
  const own = all[0]?.callable ?? scope.get(all[0]?.text ?? "")?.callable;
  if (own) return own({ args: all.slice(1), named: new Map(), site }, frame);

  const { from, to } = site;
  return across([frame.input, ...all], (values) => {
    const [input, words] = [values[0] as Value, values.slice(1)];
    const fact = { unit, from, to, words, input, nodes: node.words, upstream, isLast, scope };
    const answer = heard(frame, run.listener.command?.(fact));
    const program = (words[0] as Value).text;
    const computed = BUILT_INS.get(program)?.(words.slice(1), frame, site);
    if (computed) return withMarks(computed, answer?.marks ?? []);
    const at = SHELL.test(program) ? 1 : 0;
    const path = words[at]?.text ?? "";
    const printed = /[./]/.test(path) ? runScript(path, words.slice(at + 1), frame) : undefined;
    return printed ?? answer ?? unknown(marksOf([input]));
  });
}
