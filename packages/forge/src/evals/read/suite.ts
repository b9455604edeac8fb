// No standard says what an eval file holds. This reads the shapes that published skills use.
import { posix } from "node:path";
import type { SkillTree } from "@skillberth/bundle";
import {
  advise,
  type Diagnostic,
  decodeText,
  formatBytes,
  next,
  positionsIn,
} from "@skillberth/schema";
import { type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { type Case, EVALS_FOLDER } from "../case.js";
import { PROMPT_KEYS, readCase } from "./case.js";
import { Field, type Source } from "./field.js";

export const EVALS_FILE = `${EVALS_FOLDER}/evals.json`;

export interface Suite {
  file: string;
  cases: Case[];
  /** With an error among them, the cases are not all that the file asks for. */
  diagnostics: Diagnostic[];
}

/** About ten times the largest that was seen in public. Its syntax tree takes a hundred times as much. */
const MAX_BYTES = 512 * 1024;
const EXAMPLE = '{"evals": [{"prompt": "…", "assertions": ["…"]}]}';

/** Reads the cases in one file of a skill. It never throws: each fault is a diagnostic. */
export function readEvals(tree: SkillTree, name: string, file = EVALS_FILE): Suite {
  const bytes = tree.files.find(({ path }) => path === file)?.bytes;
  const text = bytes ? decodeText(bytes).text : "";
  const source: Source = { file, positionOf: positionsIn(text), diagnostics: [] };
  const at = (offset: number): Field =>
    new Field(file, { type: "null", offset, length: 0 }, source);

  const isTooLarge = bytes !== undefined && bytes.length > MAX_BYTES;
  if (isTooLarge) {
    const remedy = "Move long inputs into files that the cases name, or split it.";
    at(0).report("error", "eval-too-large", `${file} is over ${formatBytes(MAX_BYTES)}.`, remedy);
  }
  const node = bytes && !isTooLarge && parseJson(text, at);
  const cases = node ? casesIn(new Field(file, node, source), tree, name, posix.dirname(file)) : [];
  if (!bytes)
    at(0).report(
      "error",
      "eval-missing",
      `${name} has no ${file}.`,
      `Write one such as ${EXAMPLE}.`,
    );

  for (const other of file === EVALS_FILE ? otherEvalFiles(tree) : []) {
    const remedy = advise`If it holds cases, use ${next("eval", { subject: name, file: other })}.`;
    at(0).report("info", "eval-file-other", `${other} is not run.`, remedy);
  }
  return { file, cases, diagnostics: source.diagnostics };
}

function parseJson(text: string, at: (offset: number) => Field): Node | null {
  const invalid = (offset: number, fault: string): null =>
    at(offset).report("error", "eval-syntax", `This is not valid JSON (${fault}).`, "Correct it.");
  try {
    const errors: ParseError[] = [];
    const node = parseTree(text, errors, { allowTrailingComma: true });
    if (!errors[0]) return node as Node;
    return invalid(
      errors[0].offset,
      printParseErrorCode(errors[0].error)
        .replace(/\B[A-Z]/g, " $&")
        .toLowerCase(),
    );
  } catch (error) {
    if (error instanceof RangeError) return invalid(0, "nested too deeply");
    throw error;
  }
}

function otherEvalFiles({ files }: SkillTree): string[] {
  return files
    .map(({ path }) => path)
    .filter((path) => path !== EVALS_FILE && /^(evals?|benchmark)\/[^/]+\.json$/.test(path));
}

function casesIn(top: Field, tree: SkillTree, name: string, folder: string): Case[] {
  const isList = top.type === "array" || top.get(...PROMPT_KEYS) !== undefined;
  const list = isList ? top : top.get("evals", "cases", "expects");
  const fields = list?.items() ?? [];
  if (fields.length === 0) {
    top.report("error", "eval-empty", "This file holds no cases.", `Write one such as ${EXAMPLE}.`);
  }
  if (list?.name === "expects" && fields.length > 1) {
    const message = "These are the steps of one conversation, but each is run on its own.";
    list.report("warning", "eval-steps-apart", message, "Make each query stand alone.");
  }

  const subject = { tree, folder, names: [name, ...formerName(top, fields, name)] };
  const cases = new Map<string, Case>();
  fields.forEach((field, index) => {
    const read = readCase(field, index + 1, subject);
    if (!read) return;
    const id = cases.has(read.id) ? `${read.id}#${index + 1}` : read.id;
    if (id !== read.id) {
      const message = `An earlier case has the id ${read.id}, so this one is called ${id}.`;
      field.report("warning", "eval-id-repeated", message, "Give each case an id of its own.");
    }
    cases.set(id, { ...read, id });
  });
  return [...cases.values()];
}

/** A skill that is renamed for a catalogue often keeps its evals, which then all expect another. */
function formerName(top: Field, cases: readonly Field[], name: string): string[] {
  const expected = cases
    .flatMap((one) => one.all("expected_skill"))
    .filter(({ type }) => type === "string");
  const [only, ...others] = new Set(expected.map((field) => field.text()));
  if (!only || only === name || others.length > 0) return [];
  const declared = top.get("skill_name", "skill")?.text();
  if (only !== declared && !`-${name}-`.includes(`-${only}-`)) return [];
  const message = `The cases expect ${only}, which is taken for an earlier name of ${name}.`;
  expected[0]?.report("warning", "eval-skill-renamed", message, `Write ${name}.`);
  return [only];
}
