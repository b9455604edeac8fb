import { compareText } from "@skillberth/schema";
import type { Workspace } from "@skillberth/workspace";
import {
  ANY_DEPTH,
  documented,
  SHARED_PROJECT_FOLDER,
  SHARED_USER_FOLDER,
} from "../harness/harness.js";
import { expandFolder, typedPath } from "../harness/paths.js";
import { parseJsonc, readSettings, texts } from "../settings.js";
import type { Agent, Budget, Candidate, Listed, Reading } from "./agent.js";
import {
  BAD_YAML,
  degraded,
  type Fault,
  MANUAL_ONLY,
  NO_DESCRIPTION,
  NO_HEADER,
  rejected,
  wrongType,
} from "./faults.js";
import type { SkillFile } from "./skill-file.js";

const NAME = "Copilot";
const SETTINGS_FILE = "$COPILOT_HOME/settings.json";
const MAX_DESCRIPTION = 1024;
const VALID_NAME = /^[a-z\d][\w:. -]{0,63}$/i;
/** In characters: whole entries first, then a line of bare names. */
const BUDGET = { entries: 15_000, names: 5000 };

const isText = (value: unknown): boolean => typeof value === "string";
const isBoolean = (value: unknown): boolean => typeof value === "boolean";
const isTexts = (value: unknown): boolean => [value].flat().every(isText);

/** A key that is there must have a value of its type, even if it is left empty. */
const KEY_TYPES: readonly [key: string, wanted: string, fits: (value: unknown) => boolean][] = [
  ["name", "text", isText],
  ["description", "text", isText],
  ["argument-hint", "text", isText],
  ["allowed-tools", "text or a list of texts", isTexts],
  ["disable-model-invocation", "true or false", isBoolean],
  ["user-invocable", "true or false", isBoolean],
];

export const githubCopilot: Agent = {
  harness: documented("github-copilot", {
    checkedAgainst: "1.0.102",
    project: [".github/skills", SHARED_PROJECT_FOLDER, ".claude/skills"],
    user: ["$COPILOT_HOME/skills", SHARED_USER_FOLDER],
    install: { project: SHARED_PROJECT_FOLDER, user: SHARED_USER_FOLDER },
    markers: ["$COPILOT_HOME"],
    depth: ANY_DEPTH,
    enters: { dotFolders: false, skills: false, clutter: true, top: true },
    clash: "project",
    readsSubfolders: true,
  }),
  moreFolders(workspace, scope, skipped) {
    if (scope.kind === "project") return [];
    const settings = readSettings(settingsFileOf(workspace), skipped, parseJsonc);
    const fromVariable = workspace.env.COPILOT_SKILLS_DIRS?.split(",") ?? [];
    return [...texts(settings.skillDirectories), ...fromVariable]
      .filter((path) => path.trim() !== "")
      .map((path) => typedPath(path.trim(), workspace));
  },
  compare: (left, right) => compareText(left.entry, right.entry),
  read,
  configure(workspace, skipped) {
    const file = settingsFileOf(workspace);
    const disabled = new Set(texts(readSettings(file, skipped, parseJsonc).disabledSkills));
    return {
      switchedOff({ name }) {
        if (!disabled.has(name)) return null;
        const reason = `disabledSkills in ${file} names it.`;
        return { status: "disabled", reason, remedy: "Take it off that list." };
      },
      budget: budgetOf(file),
    };
  },
};

function settingsFileOf(workspace: Workspace): string {
  return expandFolder(SETTINGS_FILE, workspace);
}

function read(file: SkillFile): Reading {
  const reject = (fault: Fault): Reading => rejected(NAME, file, fault);
  const match = /^\uFEFF?---[^\S\n]*(\n[\s\S]*?)??\n---[^\S\n]*(?:\n|$)/.exec(file.text);
  if (!match) return reject(NO_HEADER);
  const yaml = file.parse(match[1] ?? "");
  if (!yaml || yaml.repeated.length > 0 || yaml.hasControlCharacter) return reject(BAD_YAML);
  const { fields } = yaml;
  const misfit = KEY_TYPES.find(([key, , fits]) => key in fields && !fits(fields[key]));
  if (misfit) return reject(wrongType(misfit[0], misfit[1]));

  const written = String(fields.name ?? file.source.folder).trim();
  if (!VALID_NAME.test(written)) {
    const cause = "allows a name only 64 ASCII letters, digits and plain separators";
    return reject({ cause, codes: ["name-invalid", "name-missing"] });
  }
  const stated = fields.description as string | undefined;
  if (stated !== undefined && stated.length > MAX_DESCRIPTION) {
    const cause = `allows a description ${MAX_DESCRIPTION} characters`;
    return reject({ cause, codes: ["description-too-long"] });
  }

  const description = stated ?? firstLinesOf(file.text.slice(match[0].length));
  const reading = { name: written.replace(/ +/g, "-"), description, fields };
  if (fields["disable-model-invocation"]) return { ...reading, obstacle: MANUAL_ONLY };
  if (stated !== undefined) return { ...reading, obstacle: null };
  const obstacle = degraded(NAME, file, NO_DESCRIPTION, "lists its first lines instead");
  return { ...reading, obstacle };
}

function firstLinesOf(body: string): string {
  const lines = body.split("\n").map((line) => line.trim());
  const prose = lines.filter((line) => line !== "" && !line.startsWith("#"));
  return prose.slice(0, 3).join(" ").slice(0, MAX_DESCRIPTION);
}

/** Each part ends with the first skill that does not fit. */
function budgetOf(file: string): Budget {
  const escaped = (text: string): string =>
    text.replace(
      /["'&<>]/g,
      (mark) => ({ "&": "&amp;", "<": "&lt;", ">": "&gt;" })[mark] ?? "&quot;",
    );
  const entryOf = ({ name, description, skill }: Candidate): string =>
    [
      "<skill>",
      `  <name>${name}</name>`,
      `  <description>${escaped(description?.trimEnd() ?? "")}</description>`,
      `  <location>${skill.scope}</location>`,
      "</skill>\n",
    ].join("\n");

  return {
    size: `${BUDGET.entries.toLocaleString("en")} characters`,
    offSwitch: `Add a skill's name to disabledSkills in ${file}.`,
    fit(candidates) {
      const room = { ...BUDGET };
      room.names -= "Additional skills available (invoke by name): ".length - ", ".length;
      const granted = new Map<Candidate, Listed>();
      for (const candidate of inListingOrder(candidates)) {
        room.entries -= entryOf(candidate).length;
        if (room.entries < 0) room.names -= `, ${candidate.name}`.length;
        granted.set(
          candidate,
          room.entries >= 0 ? "description" : room.names >= 0 ? "name" : "nothing",
        );
      }
      return candidates.map((candidate) => granted.get(candidate) ?? "nothing");
    },
  };
}

/** Root by root, and within each by name. */
function inListingOrder(candidates: readonly Candidate[]): Candidate[] {
  const roots = [...new Set(candidates.map(({ root }) => root))];
  return candidates.toSorted(
    (left, right) =>
      roots.indexOf(left.root) - roots.indexOf(right.root) || compareText(left.name, right.name),
  );
}
