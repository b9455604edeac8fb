import type { CaseReport } from "@skillberth/forge";
import type { TestCase, TestSuite } from "../formats/junit.js";
import { type Evaluated, tallyOf } from "./figures.js";
import { assertionLines } from "./text.js";

export function toSuite({ plan: { skill, agent, model, repeats }, report }: Evaluated): TestSuite {
  return {
    name: skill.name,
    properties: {
      digest: skill.tree.digest,
      agent: agent.id,
      ...(model && { model }),
      repeats: String(repeats),
    },
    cases: report.cases.map((one) => ({
      name: one.id,
      seconds: one.runs.reduce((sum, { result }) => sum + (result?.seconds ?? 0), 0),
      fault: faultOf(one),
      output: assertionLines(one).join("\n"),
    })),
  };
}

function faultOf({ status, passed, assertions, runs }: CaseReport): TestCase["fault"] {
  if (status === "passed") return null;
  if (status === "incomplete") {
    const message = runs.find(({ error }) => error)?.error?.message ?? "Not every run was made.";
    return { kind: "error", message };
  }
  const broken = assertions.filter(({ failure }) => failure !== null).map(({ text }) => text);
  return {
    kind: "failure",
    message: `${tallyOf(passed)} runs passed. Not held: ${broken.join("; ")}`,
  };
}
