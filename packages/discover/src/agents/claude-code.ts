import type { Workspace } from "@skillberth/workspace";
import { documented } from "../harness/harness.js";
import { texts } from "../settings.js";
import type { Agent, Budget, Candidate, Listed, Obstacle, Reading } from "./agent.js";
import { type ClaudeSettings, claudeSettings } from "./claude-settings.js";
import {
  BAD_YAML,
  degraded,
  type Fault,
  MANUAL_ONLY,
  NO_DESCRIPTION,
  NO_HEADER,
} from "./faults.js";
import { quoteValues, type SkillFile } from "./skill-file.js";

const NAME = "Claude Code";
const MAX_DESCRIPTION = 1536;
const MAX_BODY_LINE = 100;
/** The default model's. It is this share of the context window, so 8,000 with a 200k model. */
const BUDGET = { characters: 30_000, fraction: 0.01 };
/** Its own skills always keep their descriptions. */
const BUILT_IN_CHARACTERS = 6316;

/** Its other built-in skills give way to a namesake. */
const FIRM_BUILT_INS = ["claude-api", "workflow-authoring"];

const CUT_SHORT: Fault = {
  cause: "ends the header at the first three hyphens",
  codes: ["header-inner-fence"],
};

export const claudeCode: Agent = {
  harness: documented("claude-code", {
    checkedAgainst: "2.1.358",
    project: [".claude/skills"],
    user: ["$CLAUDE_CONFIG_DIR/skills"],
    markers: [".claude", "$CLAUDE_CONFIG_DIR"],
    clash: "user",
    readsSubfolders: true,
  }),
  alsoReads: "plugin",
  namesByFolder: true,
  compare: (left, right) => left.dir.localeCompare(right.dir, "en"),
  read,
  configure(workspace, skipped) {
    const settings = claudeSettings(workspace, skipped);
    return {
      switchedOff: (candidate) => switchedOff(candidate, settings),
      budget: budgetOf(workspace, settings),
    };
  },
};

/** It rejects nothing: where the header fails, it goes on without one. */
function read(file: SkillFile): Reading {
  const { fields, body, fault } = headerOf(file);
  const stated = scalarText(fields.description);
  const whenToUse = fields.when_to_use ? ` - ${String(fields.when_to_use)}` : "";
  const description = shorten((stated ?? firstLineOf(body)) + whenToUse, MAX_DESCRIPTION, "…");

  let obstacle = unlisting(fields);
  if (fault === CUT_SHORT) {
    const listed = obstacle?.listed ?? "description";
    obstacle = { ...degraded(NAME, file, fault, "takes the rest for the body"), listed };
  } else if (stated === null) {
    obstacle ??= degraded(NAME, file, fault ?? NO_DESCRIPTION, "lists its first line instead");
  }
  return {
    ...namesOf(file, scalarText(fields.name)),
    description,
    fields,
    obstacle: reservation(file) ?? obstacle,
  };
}

function headerOf(file: SkillFile): {
  fields: Record<string, unknown>;
  body: string;
  fault?: Fault;
} {
  const text = file.text.replace(/^\uFEFF/, "");
  const start = /^---[^\S\n]*\n/.exec(text)?.[0].length;
  const end = start === undefined ? -1 : text.indexOf("---", start);
  if (end < 0) return { fields: {}, body: text, fault: NO_HEADER };

  const [header, body] = [text.slice(start, end), text.slice(end + 3)];
  const yaml = file.parse(header) ?? file.parse(mended(header));
  const fields = yaml?.merged ?? {};
  if (!/(?:^|\n)$/.test(header)) return { fields, body, fault: CUT_SHORT };
  return yaml ? { fields, body } : { fields, body, fault: BAD_YAML };
}

function mended(header: string): string {
  const quoted = quoteValues(header, ({ value, indented }) => {
    const isQuoted = /^(["']).*\1$/.test(value);
    return !indented && !isQuoted && /[{}[\]*&#!|>%@`]|: /.test(value);
  });
  return quoted.replace(/^\t+/gm, (tabs) => "  ".repeat(tabs.length));
}

/** The folder gives the name, and the header's is an alias. */
function namesOf({ source }: SkillFile, stated: string | null): Pick<Reading, "name" | "alias"> {
  const { folder, plugin } = source;
  const prefix = plugin ? `${plugin.name}:` : "";
  const own = plugin?.isRoot ? (stated ?? folder) : folder;
  return { name: prefix + own, alias: stated && stated !== own ? prefix + stated : undefined };
}

function reservation({ source: { folder, plugin } }: SkillFile): Obstacle | null {
  if (plugin) return null;
  const remedy = "Give the folder another name.";
  if (FIRM_BUILT_INS.includes(folder)) {
    return { status: "shadowed", reason: `Claude Code's own ${folder} takes its place.`, remedy };
  }
  if (folder.toLowerCase() !== "synced") return null;
  return { status: "misplaced", reason: 'Claude Code reserves the folder name "synced".', remedy };
}

function unlisting(fields: Record<string, unknown>): Obstacle | null {
  const manual = scalarText(fields["disable-model-invocation"]) ?? "";
  if (/^(?:true|yes|on|1)$/i.test(manual)) return MANUAL_ONLY;
  const patterns = texts(fields.paths).flatMap((list) => list.split(","));
  if (patterns.every((pattern) => ["", "**"].includes(pattern.trim()))) return null;
  return {
    status: "limited",
    reason: "Its header sets paths, so the model hears of it only once such a file is in use.",
    remedy: "Remove that key if the model should always know of it.",
    listed: "nothing",
  };
}

function switchedOff({ name, root }: Candidate, settings: ClaudeSettings): Obstacle | null {
  if (root.disabled !== null) {
    const reason = `The plugin ${root.plugin} is disabled: ${root.disabled}.`;
    return { status: "disabled", reason, remedy: "Enable the plugin with /plugin in Claude Code." };
  }
  const override = settings.entry("skillOverrides", name);
  if (!override || override.value === "on") return null;
  const reason = `skillOverrides in ${override.file} sets it to "${String(override.value)}".`;
  const remedy = 'Remove that entry, or set it to "on".';
  if (override.value === "off") return { status: "disabled", reason, remedy };
  const listed = override.value === "name-only" ? "name" : "nothing";
  return { status: "limited", reason, remedy, listed };
}

/** Every name stays. Each description that still fits is added, in order. */
function budgetOf({ env }: Workspace, settings: ClaudeSettings): Budget {
  const fraction = Number(settings.value("skillListingBudgetFraction")) || BUDGET.fraction;
  const limit =
    Number(env.SLASH_COMMAND_TOOL_CHAR_BUDGET) ||
    Math.round((BUDGET.characters * fraction) / BUDGET.fraction);
  const nameLine = ({ name, alias }: Candidate): string =>
    `- ${name}${alias ? ` (${alias})` : ""}\n`;
  return {
    size: `${limit.toLocaleString("en")} characters with the default model`,
    offSwitch: 'Set a skill to "off" under skillOverrides in .claude/settings.json.',
    fit(candidates) {
      let room = limit - BUILT_IN_CHARACTERS - candidates.map(nameLine).join("").length;
      return candidates.map(({ description, listed }): Listed => {
        const cost = `: ${description}`.length;
        if (listed === "name" || cost > room) return "name";
        room -= cost;
        return "description";
      });
    },
  };
}

function firstLineOf(body: string): string {
  const line = /\S[^\n]*/.exec(body)?.[0].trimEnd() ?? "Skill";
  return shorten(line.replace(/^#+\s+/, ""), MAX_BODY_LINE, "...");
}

function shorten(text: string, length: number, mark: string): string {
  return text.length > length ? text.slice(0, length - mark.length) + mark : text;
}

function scalarText(value: unknown): string | null {
  const isScalar = ["string", "number", "boolean"].includes(typeof value);
  return (isScalar && String(value).trim()) || null;
}
