// Makefiles. Make replaces its variables in the text and hands each line of a recipe to a shell.
import type { Extent, Form } from "../form.js";
import { combined, Excerpt, unreadForm } from "./excerpt.js";
import type { Lower } from "./lowering.js";
import { Expansion, type Variables } from "./make-variables.js";
import { lowerShell } from "./shell.js";

interface Line extends Extent {
  text: string;
}

/** Text that Make expands. Of a recipe all is run, and of the rest only its `$(shell …)`. */
interface Expandable extends Line {
  recipeOf?: Rule;
}

interface Rule {
  target: string;
  needs: string;
}

interface Makefile {
  variables: Variables;
  lines: Expandable[];
  unread: Extent[];
}

const MODIFIERS = String.raw`(?:(?:export|override|private)\s+){0,3}`;
const ASSIGNMENT = new RegExp(
  String.raw`^${MODIFIERS}([^\s:=#?+!]+)\s*(:{0,3}|[?+!])=\s*(.*)`,
  "s",
);
const DEFINE = new RegExp(String.raw`^${MODIFIERS}define\s+([^\s:=?+]+)`);
const DIRECTIVE = /^(?:if|else\b|endif\b|[-s]?include\b|(?:un)?export\b|undefine\b|vpath\b|\$[({])/;
const RULE = /^([^:=]+)::?([^;]*)(?:;(.*))?/s;
/** Beyond so many values of one variable, the recipes that use it count as unread. */
const MAX_READINGS = 8;

export const lowerMakefile: Lower = ({ text, within, isSample }, parse) => {
  const { variables, lines, unread } = readMakefile(linesOf(text, within), isSample);
  const allowance = { characters: 100_000 + 20 * (within.to - within.from) };
  const forms: Form[] = unread.map(unreadForm);
  for (const line of lines) {
    const { target = "", needs = "" } = line.recipeOf ?? {};
    const automatic = { "@": target, "^": needs, "<": needs.split(/\s/)[0] ?? "" };
    const commands = new Set<string>();
    // A variable that is set more than once may have any of its values.
    for (let reading = 0, readings = 1; reading < readings; reading++) {
      const expansion = new Expansion(variables, reading, allowance);
      const expanded = expansion.of(line.text, automatic);
      if (line.recipeOf) commands.add(expanded.replace(/(?<!\\\n)^[ \t@+-]+/gm, ""));
      for (const command of expansion.commands) commands.add(command);
      readings = Math.min(Math.max(readings, expansion.readings), MAX_READINGS);
      if (!expansion.isWhole || expansion.readings > MAX_READINGS) forms.push(unreadForm(line));
    }
    for (const command of commands)
      forms.push(new Excerpt().add(command, line).lower(lowerShell, parse, isSample));
  }
  return combined(forms);
};

/** A backslash continues a line. */
function linesOf(text: string, within: Extent): Line[] {
  const lines: Line[] = [];
  let from = within.from;
  for (const line of text.slice(within.from, within.to).split(/(?<!\\\r?)\n/)) {
    lines.push({ text: line.replaceAll("\r", ""), from, to: from + line.length });
    from += line.length + 1;
  }
  return lines;
}

function readMakefile(all: readonly Line[], isSample: boolean): Makefile {
  const file: Makefile = { variables: new Map(), lines: [], unread: [] };
  // Documents often turn the tab into spaces.
  const indent = isSample ? /^[ \t]/ : /^\t/;
  let rule: Rule | undefined;
  let defining: { name: string; lines: string[] } | undefined;

  for (const line of all) {
    const text = withoutComment(line.text).replace(/\\\n\s*/g, " ");
    if (defining) {
      if (text === "endef") {
        set(file.variables, defining.name, "", defining.lines.join("\n"));
        defining = undefined;
      } else defining.lines.push(line.text);
    } else if (rule && indent.test(line.text)) {
      file.lines.push({ ...line, text: line.text.replaceAll("\n\t", "\n"), recipeOf: rule });
    } else if (DEFINE.test(text)) {
      defining = { name: DEFINE.exec(text)?.[1] ?? "", lines: [] };
    } else if (text !== "" && !readAssignment(file, { ...line, text })) {
      rule = readRule(file, { ...line, text }) ?? rule;
    }
  }
  if (defining) file.unread.push(all.at(-1) as Line);
  return file;
}

function readAssignment(file: Makefile, line: Line): boolean {
  const [, name, operator = "", written = ""] = ASSIGNMENT.exec(line.text) ?? [];
  if (name === undefined) return false;
  const value = operator === "!" ? `$(shell ${written})` : written;
  set(file.variables, name, operator, value);
  file.lines.push({ ...line, text: value });
  // Recipes are then in another language, or cannot be told from the rest.
  if (name === ".RECIPEPREFIX" || (name === "SHELL" && !/\b(?:ba|z|k|da)?sh\b/.test(value)))
    file.unread.push(line);
  return true;
}

function readRule(file: Makefile, line: Line): Rule | undefined {
  const [, targets, needs = "", recipe] = RULE.exec(line.text) ?? [];
  if (targets === undefined || /^(?:else\s+)?ifn?eq\b/.test(line.text)) {
    if (DIRECTIVE.test(line.text)) file.lines.push(line);
    else file.unread.push(line);
    return undefined;
  }
  const rule = { target: targets.trim().split(/\s/)[0] ?? "", needs: needs.trim() };
  if (readAssignment(file, { ...line, text: rule.needs })) return undefined;
  file.lines.push(line);
  if (recipe) file.lines.push({ ...line, text: recipe, recipeOf: rule });
  return rule;
}

function set(variables: Variables, name: string, operator: string, value: string): void {
  const values = variables.get(name) ?? [];
  if (operator === "+" && values.length > 0)
    variables.set(
      name,
      values.map((earlier) => `${earlier} ${value}`),
    );
  else if (values.length <= MAX_READINGS) variables.set(name, [...values, value]);
}

/** A `#` within `$(…)` starts none. */
function withoutComment(line: string): string {
  let depth = 0;
  for (const { 0: mark, index } of line.matchAll(/\\#|\$[({]|[)}#]/g)) {
    if (mark === "#" && depth === 0) return line.slice(0, index).trim();
    if (mark.startsWith("$")) depth++;
    else if (!mark.endsWith("#")) depth = Math.max(depth - 1, 0);
  }
  return line.trim();
}
