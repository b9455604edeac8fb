// What each harness does beyond the table: the name that it gives a skill, and its own switches.
import { basename } from "node:path";
import type { Workspace } from "@skillberth/workspace";
import { type DiscoveredSkill, folderNameOf } from "../discover.js";
import { claudeSettings } from "../harness/claude-code.js";
import { expandFolder, typedPath } from "../harness/folders.js";
import { hermesSettings } from "../harness/hermes.js";
import type { Harness } from "../harness/table.js";
import type { Root } from "../roots.js";
import { readSettings, section } from "../settings.js";
import { realOrSame, type Skipped } from "../walk.js";

/** What keeps a skill from an agent, wholly or in part. */
export interface Obstacle {
  /** `limited` by choice, or `degraded` by a bad header: it loads, but the model is told less. */
  status: "limited" | "degraded" | "shadowed" | "disabled" | "broken" | "misplaced";
  reason: string;
  remedy: string;
  /** For a skill that still loads, what still reaches the model. */
  listed?: "name" | "nothing";
}

export interface Rules {
  nameOf(skill: DiscoveredSkill): string;
  obstacle(skill: DiscoveredSkill, root: Root): Obstacle | null;
  notes: string[];
}

/** Faults that Skillberth reads past, but that leave a strict reader without a header. */
const UNREADABLE_ELSEWHERE = new Set([
  "encoding-utf16",
  "line-endings-cr",
  "header-not-first",
  "key-case",
]);

export async function rulesOf(
  harness: Harness,
  workspace: Workspace,
  skipped: Skipped[],
): Promise<Rules> {
  const usual: Rules = { nameOf: ({ name }) => name, obstacle: badHeader, notes: [] };
  switch (harness.id) {
    case "claude-code":
      return claudeCode(workspace, skipped);
    case "codex":
      return { ...usual, obstacle: await codex(workspace, skipped) };
    case "hermes-agent":
      return { ...usual, obstacle: hermes(workspace, skipped) };
    case "gemini-cli":
      return { ...usual, notes: ["It reads a project's skills only once you trust that folder."] };
    default: {
      const note = "Its folders are those that installers use; its other rules are assumed.";
      return { ...usual, notes: harness.documented ? [] : [note] };
    }
  }
}

function badHeader({ diagnostics }: DiscoveredSkill): Obstacle | null {
  const fault = diagnostics.find(
    ({ severity, code }) => severity === "error" || UNREADABLE_ELSEWHERE.has(code),
  );
  if (!fault) return null;
  return { status: "broken", reason: `Line ${fault.line}: ${fault.message}`, remedy: fault.remedy };
}

function claudeCode(workspace: Workspace, skipped: Skipped[]): Rules {
  const setting = claudeSettings(workspace, skipped);
  const nameOf = (skill: DiscoveredSkill): string => {
    if (skill.plugin === null) return folderNameOf(skill);
    const own = skill.dir === skill.root ? skill.name : folderNameOf(skill);
    return `${skill.plugin.replace(/@[^@]*$/, "")}:${own}`;
  };

  const obstacle = (skill: DiscoveredSkill, root: Root): Obstacle | null => {
    if (root.disabled !== null) {
      const reason = `The plugin ${root.plugin} is disabled: ${root.disabled}.`;
      return {
        status: "disabled",
        reason,
        remedy: "Enable the plugin with /plugin in Claude Code.",
      };
    }
    if (skill.plugin === null && basename(skill.dir).toLowerCase() === "synced") {
      const reason = 'Claude Code reserves the folder name "synced".';
      return { status: "misplaced", reason, remedy: "Rename the folder." };
    }
    const override = setting("skillOverrides", nameOf(skill));
    const byOverride = override && {
      reason: `skillOverrides in ${override.file} sets it to "${String(override.value)}".`,
      remedy: 'Remove that entry, or set it to "on".',
    };
    if (byOverride && override.value === "off") return { status: "disabled", ...byOverride };

    // The name is the folder's, so the header can do without one.
    const diagnostics = skill.diagnostics.filter(({ code }) => code !== "name-missing");
    const fault = badHeader({ ...skill, diagnostics });
    if (fault && diagnostics.some(({ code }) => code === "skill-unreadable")) return fault;
    if (fault) {
      const reason = `${fault.reason} Claude Code loads it without the header's description.`;
      return { ...fault, status: "degraded", reason, listed: "name" };
    }
    if (byOverride && override.value !== "on") {
      const listed = override.value === "name-only" ? "name" : "nothing";
      return { status: "limited", ...byOverride, listed };
    }
    if (!skill.manualOnly) return null;
    return {
      status: "limited",
      reason: "Its header sets disable-model-invocation, so only you can invoke it.",
      remedy: "Remove that key if the model should choose it.",
      listed: "nothing",
    };
  };
  return { nameOf, obstacle, notes: [] };
}

async function codex(workspace: Workspace, skipped: Skipped[]): Promise<Rules["obstacle"]> {
  const toml = await import("smol-toml");
  const file = expandFolder("$CODEX_HOME/config.toml", workspace);
  const skills = section(readSettings(file, skipped, toml.parse).skills);
  // A rule that gives both a path and a name, or neither, is ignored.
  const rules = [skills.config]
    .flat()
    .map(section)
    .filter(({ path, name }) => (typeof path === "string") !== (typeof name === "string"));
  const off = (what: string): Obstacle => ({
    status: "disabled",
    reason: `${what} in ${file} has enabled = false.`,
    remedy: "Remove that entry, or set enabled = true.",
  });

  return (skill, root) => {
    if (skill.link === "entry") {
      const reason = "Its SKILL.md is a symbolic link, which Codex is reported to skip.";
      return { status: "misplaced", reason, remedy: "Link the folder instead, or copy the file." };
    }
    if (root.kind === "bundled" && section(skills.bundled).enabled === false) {
      return off("[skills.bundled]");
    }
    const rule = rules.findLast(({ path, name }) =>
      typeof path === "string"
        ? realOrSame(typedPath(path, workspace)) === realOrSame(skill.entry)
        : name === skill.name,
    );
    return rule?.enabled === false ? off("Its [[skills.config]] entry") : badHeader(skill);
  };
}

function hermes(workspace: Workspace, skipped: Skipped[]): Rules["obstacle"] {
  const { file, trusted } = hermesSettings(workspace, skipped);
  const project = workspace.project?.root;
  const isTrusted = trusted.some((folder) => realOrSame(folder) === project);
  return (skill) => {
    if (skill.scope === "user" || isTrusted) return badHeader(skill);
    return {
      status: "disabled",
      reason: "Hermes reads only the projects that are in skills.trusted_project_dirs.",
      remedy: `Add ${project} to that list in ${file}.`,
    };
  };
}
