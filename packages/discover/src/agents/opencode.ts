import { basename, dirname, join } from "node:path";
import type { Workspace } from "@skillberth/workspace";
import {
  ANY_DEPTH,
  documented,
  SHARED_PROJECT_FOLDER,
  SHARED_USER_FOLDER,
} from "../harness/harness.js";
import { expandFolder, foldersUpward, typedPath } from "../harness/paths.js";
import { parseJsonc, readSettings, type Settings, section, texts } from "../settings.js";
import type { Skipped } from "../walk.js";
import type { Agent, Reading } from "./agent.js";
import {
  BAD_YAML,
  degraded,
  NO_DESCRIPTION,
  NO_HEADER,
  NO_NAME,
  rejected,
  wrongType,
} from "./faults.js";
import { asJsYaml, type SkillFile } from "./skill-file.js";

const NAME = "OpenCode";
const USER_FOLDER = "$XDG_CONFIG_HOME/opencode";
const bothSpellings = (folder: string): string[] => [`${folder}/skills`, `${folder}/skill`];

export const openCode: Agent = {
  harness: documented("opencode", {
    checkedAgainst: "1.19.5",
    project: [...bothSpellings(".opencode"), ".claude/skills", SHARED_PROJECT_FOLDER],
    user: [
      ...[USER_FOLDER, "~/.opencode"].flatMap(bothSpellings),
      "~/.claude/skills",
      SHARED_USER_FOLDER,
    ],
    install: { project: SHARED_PROJECT_FOLDER, user: SHARED_USER_FOLDER },
    markers: [".opencode", USER_FOLDER],
    depth: ANY_DEPTH,
    enters: { dotFolders: true, skills: true, clutter: true, top: true },
    clash: "unknown",
    readsSubfolders: true,
  }),
  namesakesVary: true,
  moreFolders(workspace, scope, skipped) {
    return configsIn(scope.kind, workspace, skipped)
      .flatMap(({ settings }) => texts(section(settings.skills).paths))
      .map((path) => typedPath(path, workspace));
  },
  passesOver(_, trail, root) {
    const isBorrowed = [".claude", ".agents"].includes(basename(dirname(root.path)));
    if (isBorrowed || !trail.some((name) => name.startsWith("."))) return null;
    const reason = "In its own folders OpenCode passes over names that begin with a dot.";
    return { status: "misplaced", reason, remedy: "Rename the folder." };
  },
  read,
  configure(workspace, skipped) {
    const rules = (["user", "project"] as const)
      .flatMap((kind) => configsIn(kind, workspace, skipped))
      .flatMap(({ file, settings }) => permissionsIn(settings).map((rule) => ({ ...rule, file })));
    return {
      switchedOff({ name }) {
        const rule = rules.findLast(({ pattern }) => matches(pattern, name));
        if (rule?.action !== "deny") return null;
        const reason = `permission.skill in ${rule.file} denies "${rule.pattern}".`;
        return { status: "disabled", reason, remedy: 'Remove that entry, or set it to "allow".' };
      },
    };
  },
};

function read(file: SkillFile): Reading {
  // The closing line need only begin with three hyphens, and may be missing.
  const header = /^\uFEFF?---(?:ya?ml)?[^\S\n]*(\n[\s\S]*?)(?:\n---|$)/.exec(file.text)?.[1];
  if (header === undefined) return rejected(NAME, file, NO_HEADER);
  const fields = asJsYaml(file.parse(header) ?? file.parse(mended(header)));
  if (!fields) return rejected(NAME, file, BAD_YAML);

  const { name, description } = fields;
  if (name === undefined) return rejected(NAME, file, NO_NAME);
  if (typeof name !== "string") return rejected(NAME, file, wrongType("name", "text"));
  if (typeof description === "string") return { name, description, obstacle: null };
  if (description !== undefined) return rejected(NAME, file, wrongType("description", "text"));
  const obstacle = degraded(NAME, file, NO_DESCRIPTION, "does not tell the model of the skill");
  return { name, description: null, obstacle: { ...obstacle, listed: "nothing" } };
}

/** It turns a value with a colon into a block, so the lines that continue it are kept as well. */
function mended(header: string): string {
  const asBlocks = header.replace(/^([a-z_]\w*): *([^\s"'|>].*)/gim, (line, key, value) =>
    value.includes(":") ? `${key}: |-\n  ${value}` : line,
  );
  return asBlocks.replace(/^\t+/gm, " ");
}

/** Weakest first. */
function configsIn(
  kind: "user" | "project",
  workspace: Workspace,
  skipped: Skipped[],
): { file: string; settings: Settings }[] {
  const downward = kind === "project" ? foldersUpward(workspace).toReversed() : [];
  const folders =
    kind === "user"
      ? [expandFolder(USER_FOLDER, workspace)]
      : [...downward, ...downward.map((folder) => join(folder, ".opencode"))];
  return folders
    .flatMap((folder) => [join(folder, "opencode.json"), join(folder, "opencode.jsonc")])
    .map((file) => ({ file, settings: readSettings(file, skipped, parseJsonc) }));
}

/** At either level, one action stands for a map with the one pattern `*`. */
function permissionsIn({ permission }: Settings): { pattern: string; action: unknown }[] {
  const entriesOf = (value: unknown): [string, unknown][] =>
    typeof value === "string" ? [["*", value]] : Object.entries(section(value));
  return entriesOf(permission)
    .filter(([tool]) => matches(tool, "skill"))
    .flatMap(([, value]) => entriesOf(value).map(([pattern, action]) => ({ pattern, action })));
}

/** `*` is any text and `?` any character. No regular expression: a project writes the pattern. */
function matches(pattern: string, name: string): boolean {
  let ends = [0];
  for (const character of pattern.split("")) {
    const [first] = ends;
    if (first === undefined) return false;
    ends =
      character === "*"
        ? Array.from({ length: name.length - first + 1 }, (_, index) => first + index)
        : ends
            .filter((at) => name[at] === character || (character === "?" && at < name.length))
            .map((at) => at + 1);
  }
  return ends.includes(name.length);
}
