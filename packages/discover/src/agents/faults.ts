// Why an agent does not take a header, in the words of `validate` where it found the same fault.
import { diagnose } from "@skillberth/schema";
import type { Obstacle, Reading } from "./agent.js";
import type { SkillFile } from "./skill-file.js";

type Code = Parameters<typeof diagnose>[0];

export interface Fault {
  /** Follows the agent's name. */
  cause: string;
  /** The diagnostics that can lie behind it. The first gives the remedy when none was found. */
  codes: readonly [Code, ...Code[]];
}

export const NO_HEADER: Fault = {
  cause: "finds no header",
  codes: [
    "header-loose-fence",
    "header-missing",
    "header-unclosed",
    "header-not-first",
    "header-ends-in-dots",
    "encoding-bom",
    "encoding-utf16",
    "line-endings-cr",
  ],
};

export const BAD_YAML: Fault = {
  cause: "cannot read the header's YAML",
  codes: [
    "yaml-invalid",
    "yaml-needs-quotes",
    "yaml-spacing",
    "yaml-control-character",
    "yaml-duplicate-key",
  ],
};

export const NO_NAME: Fault = {
  cause: "finds no name",
  codes: ["name-missing", "key-case", "field-not-text", "yaml-spacing"],
};

export const NO_DESCRIPTION: Fault = {
  cause: "finds no description",
  codes: ["description-missing", "key-case", "field-not-text", "yaml-spacing"],
};

export function wrongType(key: string, wanted: string): Fault {
  const code = wanted === "text" ? "field-not-text" : "field-invalid";
  return { cause: `needs "${key}" to be ${wanted}`, codes: [code] };
}

export function rejected(agent: string, file: SkillFile, fault: Fault): Reading {
  const obstacle = explain(file, fault, `${agent} ${fault.cause}, and skips the skill.`);
  const { name } = file.source.ours();
  return { name, description: null, obstacle: { status: "broken", ...obstacle } };
}

/** For a skill that loads in spite of a fault. `outcome` completes the sentence. */
export function degraded(agent: string, file: SkillFile, fault: Fault, outcome: string): Obstacle {
  const obstacle = explain(file, fault, `${agent} ${fault.cause}, and ${outcome}.`);
  return { status: "degraded", ...obstacle, listed: "description" };
}

export const MANUAL_ONLY: Obstacle = {
  status: "limited",
  reason: "Its header sets disable-model-invocation, so only you can invoke it.",
  remedy: "Remove that key if the model should choose it.",
  listed: "nothing",
};

function explain(file: SkillFile, { codes }: Fault, verdict: string): Omit<Obstacle, "status"> {
  const found = file.source.ours().diagnostics.find(({ code }) => codes.includes(code as Code));
  const { remedy, advice } = found ?? diagnose(codes[0], "", { file: "", line: 1, column: 1 });
  const reason = found ? `Line ${found.line}: ${found.message} ${verdict}` : verdict;
  return { reason, remedy, ...(advice && { advice }) };
}
