// The reference's lists of codes and agents, from the tables that the program works by.
import { HARNESSES, type Harness } from "@skillberth/discover";
import { type Hint, wordHint } from "@skillberth/schema";
import { CODES as EXPORT_CODES } from "../../../packages/export/src/codes.js";
import { REMEDIES as FORGE_REMEDIES } from "../../../packages/forge/src/profile/check.js";
import { ADAPTERS } from "../../../packages/guard/src/adapters/index.js";
import { groupBy } from "../../../packages/schema/src/lists.js";
import { CODES, PROFILES } from "../../../packages/schema/src/validate/codes.js";
import { KINDS } from "../../../packages/skillberth/src/audit-formats/check.js";
import { WHY_MEANINGS } from "../../../packages/skillberth/src/cli/queue-lines.js";
import { RULES } from "../../../packages/vet/src/rules.js";
import { code, codes, paragraphs, table } from "./markdown.js";

const CLASHES = { project: "Project's", user: "User's", "both-stay": "Both", unknown: "Not known" };

const remedy = (hint: Hint) => wordHint(hint).replaceAll("`skillberth ", "`");

const rowsOf = <Value>(entries: Record<string, Value>, cells: (value: Value) => string[]) =>
  Object.entries(entries).map(([key, value]) => [code(key), ...cells(value)]);

export function vettingRules() {
  const categories = groupBy(Object.entries(RULES), ([, { category }]) => category);
  return paragraphs(
    ...[...categories].flatMap(([category, rules]) => [
      `### ${category}`,
      table(
        ["Rule", "Severity", "Finds"],
        rowsOf(Object.fromEntries(rules), ({ severity, mentioned, summary, description }) => [
          mentioned === severity ? severity : `${severity}/${mentioned}`,
          `${summary} ${description}`,
        ]),
      ),
    ]),
  );
}

export const validationCodes = () =>
  table(
    ["Code", ...PROFILES, "Remedy"],
    rowsOf(CODES, ({ levels, remedy: hint }) => [
      ...levels.map((level) => (level === "off" ? "" : level)),
      remedy(hint),
    ]),
  );

export const forgeCodes = () =>
  table(
    ["Code", "Remedy"],
    rowsOf(FORGE_REMEDIES, (text) => [text]),
  );

export const exportCodes = () =>
  table(
    ["Code", "Severity", "Remedy"],
    rowsOf(EXPORT_CODES, ([severity, hint]) => [severity, remedy(hint)]),
  );

export const auditIssues = () =>
  table(
    ["Kind", "Meaning"],
    rowsOf(KINDS, ([summary]) => [summary]),
  );

export const queueReasons = () =>
  table(
    ["`why`", "Meaning"],
    rowsOf(WHY_MEANINGS, (meaning) => [meaning]),
  );

export const guardedAgents = () =>
  table(
    ["Agent", "Project's file", "User's file", "Tools watched"],
    ADAPTERS.map(({ id, file, registrations }) => [
      code(id),
      code(file.project),
      code(file.user),
      codes(registrations.flatMap(({ matcher }) => matcher?.split("|") ?? [])),
    ]),
  );

export function knownAgents() {
  return table(
    ["Id", "Project folders", "User folders", "Depth", "Namesake kept", "Release run"],
    HARNESSES.filter(({ documented }) => documented).map((agent) => [
      code(agent.id),
      codes(agent.project),
      codes(agent.user),
      agent.depth > 6 ? "Any" : String(agent.depth),
      CLASHES[agent.clash],
      agent.checkedAgainst ?? "None",
    ]),
  );
}

/** Agents whose folders differ only by their ids share a row. */
export function assumedAgents() {
  const cellsOf = ({ id, project, user }: Harness) =>
    [project, user].map((folders) => codes(folders).replaceAll(id, "<id>"));
  const assumed = HARNESSES.filter(({ documented }) => !documented);
  const alike = [...groupBy(assumed, (agent) => cellsOf(agent).join()).values()];
  return table(
    ["Id", "Project folder", "User folder"],
    alike.map((agents) => {
      const [first] = agents;
      const folders = agents.length > 1 ? cellsOf(first) : [first.project, first.user].map(codes);
      return [codes(agents.map(({ id }) => id)), ...folders];
    }),
  );
}
