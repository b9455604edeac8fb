// The parts of evaluation that need no scope.
import { HOLE, joined, literal, taintsOf, UNKNOWN, withTaints } from "../flow/values.js";
import { fieldOf, type SyntaxNode } from "../grammars.js";
import type { Operand } from "./calls.js";

export const MAX_ITEMS = 100;

export function operate(left: Operand, operator: string, right: Operand): Operand {
  if (operator === "+") {
    const items = left.items && [...left.items, ...(right.items ?? [right])].slice(0, MAX_ITEMS);
    return { ...joined([left, right]), items };
  }
  if (operator === "/") return { ...joined([left, right], "/"), name: "pathlib.Path" };
  if (/^[=!<>]/.test(operator)) return UNKNOWN;
  const taints = taintsOf([left, right]);
  if (operator === "%")
    return withTaints(literal(left.text.replace(/%[sdr]/g, () => HOLE)), taints);
  // `a or b`, and the like: whichever is known.
  return withTaints(left.text === HOLE ? right : left, taints);
}

/** Each local name that an import binds, with the dotted name that it stands for. */
export function importedBy(node: SyntaxNode, text: string): [string, Operand][] {
  const textOf = ({ from, to }: SyntaxNode): string => text.slice(from, to);
  const source = fieldOf(node, "module_name") ?? fieldOf(node, "source");
  const module = source ? moduleName(textOf(source).replace(/["']/g, "")) : "";
  const bindings = (child: SyntaxNode): [string, Operand][] => {
    const isMember = /^(?:dotted_name|aliased_import|import_specifier)$/.test(child.type);
    if (!isMember && child.type !== "identifier") return child.children.flatMap(bindings);
    const original = fieldOf(child, "name") ?? child;
    const name = [module, isMember ? textOf(original) : ""].filter(Boolean).join(".");
    return [[textOf(fieldOf(child, "alias") ?? original), { ...UNKNOWN, name }]];
  };
  return node.children.filter((child) => child !== source).flatMap(bindings);
}

export function dotted({ name = "" }: Operand, key: string): string {
  return `${name.length > 100 ? "" : name}.${key.slice(0, 100)}`;
}

export function moduleName(specifier: string): string {
  return specifier.replace(/^node:/, "").replace("/", ".");
}
