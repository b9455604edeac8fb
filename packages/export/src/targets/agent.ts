import { dirname, join, resolve, sep } from "node:path";
import { createFile, createTree, entryFileOf, type SkillFile } from "@skillberth/bundle";
import {
  asText,
  isRecord,
  readHeader,
  SkillberthError,
  suggestName,
  writeHeader,
} from "@skillberth/schema";
import { contains, portableRelative, type Workspace } from "@skillberth/workspace";
import { Places } from "../gather/resolve.js";
import { applyEdits } from "../gather/rewrite.js";
import type { PreparedExport } from "../prepare.js";
import { asDestination, markdownScanner } from "../scan/markdown.js";
import type { Target } from "./target.js";

/** A subagent's keys, which are passed on when the skill's header has them. */
const AGENT_KEYS = [
  "disallowedTools",
  "model",
  "permissionMode",
  "maxTurns",
  "skills",
  "mcpServers",
  "hooks",
  "memory",
  "background",
  "effort",
  "isolation",
  "color",
  "initialPrompt",
];
const SKILL_VARIABLE = /\$\{CLAUDE_SKILL_DIR\}|\$CLAUDE_SKILL_DIR\b|\{baseDir\}/g;

/** A Claude Code subagent: one Markdown file, and a folder for the rest of the skill. */
export const agentTarget: Target = {
  defaultFolder: ({ project, home, env, cwd }) =>
    join(
      project
        ? join(project.root, ".claude")
        : resolve(cwd, env.CLAUDE_CONFIG_DIR || join(home, ".claude")),
      "agents",
    ),
  fileName: (skill) => `${agentNameOf(skill)}.md`,

  render(skill, path, { workspace }) {
    const entry = entryFileOf(skill.tree) as SkillFile;
    const hasFiles = skill.tree.files.length > 1;
    const folder = filesFolderFor(path, agentNameOf(skill));
    const seenAs = asSeenBy(workspace, folder);
    const { header, body } = readHeader(entry.bytes);

    const preface = `Your files are in \`${seenAs}/\`. A relative path in one of them starts from that file's folder, or from there.`;
    const text = [
      writeHeader(agentFields({ ...skill, header }, hasFiles)).replace(
        SKILL_VARIABLE,
        () => seenAs,
      ),
      hasFiles ? `${preface}\n` : [],
      pointAt(
        seenAs,
        body.replace(/\r\n?/g, "\n").trimStart(),
        new Places(skill.tree.files.map((file) => file.path)),
      ),
    ]
      .flat()
      .join("\n");
    const artifacts = [
      { path, content: Buffer.from(text) },
      ...(hasFiles ? [{ path: folder, content: skill.tree.files }] : []),
    ];
    return { artifacts, tree: hasFiles ? skill.tree : createTree([createFile(entry.path, text)]) };
  },
};

function agentNameOf({ name }: PreparedExport): string {
  const valid = suggestName(name, { ascii: true });
  if (valid !== null) return valid;
  throw new SkillberthError({
    kind: "problems",
    code: "name-invalid",
    message: `"${name}" gives no subagent name, which takes only a-z, digits and hyphens.`,
    hint: "Rename the skill.",
  });
}

/** Claude Code takes every Markdown file below `agents/` for a subagent, so the files lie beside it. */
function filesFolderFor(agentFile: string, name: string): string {
  const names = dirname(agentFile).split(sep);
  const agents = names.findLastIndex(
    (one, index) =>
      one === "agents" && (index === names.length - 1 || names[index - 1] === ".claude"),
  );
  return join((agents < 0 ? names : names.slice(0, agents)).join(sep) || sep, "agent-files", name);
}

/** A subagent starts in its project's folder, and is not told where its own file lies. */
function asSeenBy({ project, home }: Workspace, folder: string): string {
  const names = folder.split(sep);
  const owner = names.slice(0, Math.max(names.lastIndexOf(".claude"), 0)).join(sep);
  const root = owner !== "" && owner !== home ? owner : project?.root;
  return root !== undefined && contains(root, folder) && owner !== home
    ? portableRelative(root, folder)
    : names.join("/");
}

function agentFields(skill: PreparedExport, hasFiles: boolean): Record<string, unknown> {
  const { raw, description, whenToUse, allowedTools } = skill.header;
  // BACH keeps these under `runtime`.
  const runtime = isRecord(raw.runtime) ? raw.runtime : {};
  const settings: Record<string, unknown> = {
    disallowedTools: raw["disallowed-tools"],
    ...raw,
    maxTurns: runtime.max_turns ?? raw.maxTurns,
    ...runtime,
  };
  const listed =
    settings.tools === undefined
      ? allowedTools
      : [settings.tools].flat().flatMap((tools) => asText(tools).split(/,\s*(?![^(]*\))/));
  const names = listed.map((tool) => tool.replace(/\(.*/s, "").trim());
  const tools = new Set(names.length > 0 && hasFiles ? [...names, "Read"] : names);
  return {
    name: agentNameOf(skill),
    description: [description, whenToUse].flatMap((text) => text?.trim() ?? []).join(" "),
    tools: tools.size > 0 ? [...tools].join(", ") : undefined,
    ...Object.fromEntries(AGENT_KEYS.map((key) => [key, settings[key]])),
  };
}

/** Respells the body's references to the skill's files so that they start from `folder`. */
function pointAt(folder: string, body: string, places: Places): string {
  const edits = markdownScanner.parse(body).references.flatMap((reference) => {
    const { kind, anchor, from, to, path } = reference;
    const target = anchor === "any" ? places.resolve(reference, "SKILL.md") : null;
    if (!target || (kind === "mention" && target.path === "")) return [];
    const whole = `${folder}/${target.path}`;
    const fragment = /#.*/.exec(body.slice(from, to))?.[0] ?? "";
    return {
      from,
      to,
      text:
        kind === "mention"
          ? whole + (path.endsWith("/") ? "/" : "")
          : asDestination(whole) + fragment,
    };
  });
  return applyEdits(body, edits).replace(SKILL_VARIABLE, () => folder);
}
