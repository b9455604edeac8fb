// The packages' next steps in a model's terms: a tool that it has, or else something to ask for.
import {
  commandLine,
  hintOf,
  type NextAction,
  type NextStep,
  reworded,
  SkillberthError,
  wordHint,
} from "@skillberth/schema";

interface Call {
  tool: string;
  /** The input that takes the step's subject. */
  input?: string;
}

const CALLS: Partial<Record<NextAction, Call>> = {
  list: { tool: "list_skills" },
  search: { tool: "search_skills", input: "query" },
  create: { tool: "write_skill", input: "name" },
  retire: { tool: "forge_retire", input: "name" },
  test: { tool: "forge_test", input: "name" },
  "forge-draft": { tool: "forge_draft", input: "name" },
  "forge-revise": { tool: "forge_revise", input: "name" },
  "forge-resume": { tool: "forge_resume", input: "name" },
  "forge-commit": { tool: "forge_commit", input: "name" },
};

/** The options of a repeat that are inputs of the forge's tools, under the same names. */
const INPUTS = ["evidence", "recurs", "distinctFrom", "failure", "step"] as const;

export type WordStep = (step: NextStep) => string;

/** `offered` names the tools of this connection. Trust is never the model's to give, so no tool does. */
export function wordingFor(offered: ReadonlySet<string>): WordStep {
  return (step) => {
    const { action, subject, options } = step;
    const repeated = action === "repeat" && INPUTS.find((name) => options[name]);
    if (repeated) return inputOf(repeated, options[repeated]);

    const call = CALLS[action];
    const hasOptions = Object.entries(options).some(([name, value]) => value && name !== "scope");
    if (!call || !offered.has(call.tool) || hasOptions) {
      return `\`${commandLine(step)}\` (for the user, in a terminal)`;
    }
    const input = call.input && typeof subject === "string" && { [call.input]: subject };
    return `the ${call.tool} tool${input ? ` with ${JSON.stringify(input)}` : ""}`;
  };
}

function inputOf(name: string, value: unknown): string {
  return `the ${name} input${typeof value === "string" ? ` with ${JSON.stringify(value)}` : ""}`;
}

/** A copy as JSON would give it, with every hint in it worded for the model. */
export function forModel(data: object, wordStep: WordStep): Record<string, unknown> {
  function reword(this: Record<string, unknown>, key: string, value: unknown): unknown {
    const original = this[key];
    if (original instanceof SkillberthError) {
      return { ...original.toJSON(), hint: wordHint(hintOf(original), wordStep) };
    }
    return carriesAdvice(value) ? reworded(value, wordStep) : value;
  }
  return JSON.parse(JSON.stringify(data, reword));
}

function carriesAdvice(value: unknown): value is Parameters<typeof hintOf>[0] {
  if (typeof value !== "object" || value === null || !("advice" in value)) return false;
  return "hint" in value || "remedy" in value;
}
