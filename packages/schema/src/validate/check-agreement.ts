// Headers that Skillberth reads without a fault, and that agents nonetheless read differently.
// The agents' own rules are in discover, where a test holds these checks against them.
import { isPair, isScalar, visit } from "yaml";
import { type Position, positionsIn } from "../diagnostic.js";
import { splitFrontmatter, toLineFeeds } from "../header/frontmatter.js";
import { isRecord } from "../header/model.js";
import { parseYaml } from "../header/yaml.js";
import type { HeaderCheck } from "./check-header.js";

const SWITCHES = ["disable-model-invocation", "user-invocable"];
const TEXTS = ["name", "description", "argument-hint"];
const DATE = /^\d{4}-\d\d-\d\d$/;
/** In UTF-16 units, which is how Copilot counts. */
const MAX_DESCRIPTION = 1024;

export function checkAgreement(check: HeaderCheck): void {
  checkSource(check);
  checkTypes(check);
}

function checkSource({ text, report }: HeaderCheck): void {
  const parts = splitFrontmatter(text);
  if (typeof parts === "string") return;
  const [opening, yaml] = [toLineFeeds(parts.opening), toLineFeeds(parts.yaml)];
  const at = (offset: number): Position => positionsIn(opening + yaml)(opening.length + offset);

  if (yaml.includes("---")) {
    const message =
      "Claude Code and the reference validator end the header at these three hyphens.";
    report("header-inner-fence", message, at(yaml.indexOf("---")));
  }
  if ((opening + parts.closing).includes("\u00a0")) {
    const where = opening.includes("\u00a0") ? { line: 1, column: 1 } : at(yaml.length);
    report(
      "header-loose-fence",
      "A no-break space follows the hyphens; some agents miss them.",
      where,
    );
  }
  if (!/<<|!/.test(yaml)) return;
  visit(parseYaml(yaml), {
    Node(key, node, ancestors) {
      const isMerge =
        key === "key" && isScalar(node) && node.value === "<<" && isPair(ancestors.at(-1));
      if (!isMerge && !node.tag) return;
      const feature = isMerge ? "a merge key" : `the tag ${node.tag}`;
      report(
        "header-ambiguous",
        `Agents differ on what ${feature} means.`,
        at(node.range?.[0] ?? 0),
      );
    },
  });
}

function checkTypes({ reading: { header, locate }, text, report }: HeaderCheck): void {
  const { raw } = header;
  const ambiguous = (message: string, ...path: string[]): void =>
    report("header-ambiguous", message, locate(...path));

  for (const key of SWITCHES.filter((it) => it in raw && typeof raw[it] !== "boolean")) {
    ambiguous(`"${key}" is not a bare true or false, so Copilot skips the skill.`, key);
  }
  for (const key of TEXTS) {
    const isDate =
      typeof raw[key] === "string" && DATE.test(raw[key]) && text.includes(`${key}: ${raw[key]}`);
    if (["number", "boolean"].includes(typeof raw[key]) || isDate) {
      ambiguous(`Unquoted, "${key}" is not text to every agent, and some skip the skill.`, key);
    }
  }
  for (const key of ["allowed-tools", "argument-hint"].filter((it) => raw[it] === null)) {
    ambiguous(`"${key}" has no value, so Copilot skips the skill.`, key);
  }
  const tools = [raw["allowed-tools"] ?? []].flat();
  if (tools.some((tool) => typeof tool === "number" || typeof tool === "boolean")) {
    ambiguous(
      '"allowed-tools" holds what is not text, so Copilot skips the skill.',
      "allowed-tools",
    );
  }
  if (typeof raw.name === "string" && header.name !== null && raw.name !== raw.name.trim()) {
    ambiguous("The name has blank space around it, which only some agents take off.", "name");
  }
  if (isRecord(raw.metadata) && "disable-model-invocation" in raw.metadata) {
    const message =
      '"disable-model-invocation" is under metadata, where agents do not look for it.';
    ambiguous(message, "metadata", "disable-model-invocation");
  }
  const description = header.description ?? "";
  if (description.length > MAX_DESCRIPTION && [...description].length <= MAX_DESCRIPTION) {
    const message = `Copilot counts ${description.length} characters in the description, and skips a skill with more than ${MAX_DESCRIPTION}.`;
    ambiguous(message, "description");
  }
}
