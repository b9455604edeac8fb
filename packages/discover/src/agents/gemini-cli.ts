import { join } from "node:path";
import { decodeText } from "@skillberth/schema";
import { documented, SHARED_PROJECT_FOLDER, SHARED_USER_FOLDER } from "../harness/harness.js";
import { foldersUpward } from "../harness/paths.js";
import { parseJsonc, readSettings, section, texts } from "../settings.js";
import { list } from "../walk.js";
import type { Agent, Reading } from "./agent.js";
import { NO_DESCRIPTION, NO_HEADER, NO_NAME, rejected } from "./faults.js";
import { asJsYaml, type SkillFile } from "./skill-file.js";

const NAME = "Gemini CLI";

export const geminiCli: Agent = {
  harness: documented("gemini-cli", {
    checkedAgainst: "0.72.0",
    project: [SHARED_PROJECT_FOLDER, ".gemini/skills"],
    user: [SHARED_USER_FOLDER, "~/.gemini/skills"],
    markers: [".gemini", "~/.gemini"],
    enters: { dotFolders: false, skills: true, clutter: true, top: true },
    clash: "project",
  }),
  readsOnlyWorkingFolder: true,
  notes: ["It reads a project's skills only once you trust that folder."],
  moreFolders({ home }, scope) {
    const extensions = join(home, ".gemini", "extensions");
    const entries = scope.kind === "user" ? list(extensions) : [];
    if (entries instanceof Error) return [];
    return entries.filter((it) => !it.isFile()).map(({ name }) => join(extensions, name, "skills"));
  },
  passesOver(_, trail) {
    if (!trail.includes("node_modules")) return null;
    const reason = "Gemini CLI passes over node_modules.";
    return { status: "misplaced", reason, remedy: "Rename the folder." };
  },
  read,
  configure(workspace, skipped) {
    const disabledIn = new Map<string, string>();
    for (const folder of [workspace.home, ...foldersUpward(workspace).slice(0, 1)]) {
      const file = join(folder, ".gemini", "settings.json");
      const { disabled } = section(readSettings(file, skipped, parseJsonc).skills);
      for (const name of texts(disabled)) disabledIn.set(name.toLowerCase(), file);
    }
    return {
      switchedOff({ name }) {
        const file = disabledIn.get(name.toLowerCase());
        if (file === undefined) return null;
        const reason = `skills.disabled in ${file} names it.`;
        return { status: "disabled", reason, remedy: "Take it off that list." };
      },
    };
  },
};

function read(file: SkillFile): Reading {
  const isUtf16 = file.bytes[0] === 0xff || file.bytes[0] === 0xfe;
  const text = isUtf16 ? decodeText(file.bytes).text : file.text;
  const header = /^\uFEFF?---[ \t]*\r?\n([\s\S]*?)\n---[ \t]*(?:\r?\n|$)/.exec(text)?.[1];
  if (header === undefined) return rejected(NAME, file, NO_HEADER);

  const fields = asJsYaml(file.parse(header)) ?? {};
  const isSound = typeof fields.name === "string" && typeof fields.description === "string";
  const { name, description } = isSound ? fields : byLines(header);
  if (typeof name !== "string") return rejected(NAME, file, NO_NAME);
  if (typeof description !== "string") return rejected(NAME, file, NO_DESCRIPTION);
  return { name: name.replace(/["*/:<>?\\|]/g, "-"), description, obstacle: null };
}

/** Where YAML gives it no two texts, it takes the last line for each key, at any depth and in any case. */
function byLines(header: string): Record<string, string> {
  const found: Record<string, string> = {};
  let describingAt: number | null = null;
  for (const line of header.split(/\r?\n|\r$/)) {
    const indent = line.search(/\S/);
    const [, written, value = ""] = /^([\w-]+)[ \t]*:(.*)/.exec(line.trim()) ?? [];
    const key = written?.toLowerCase();
    if (key === "name" || key === "description") {
      found[key] = value.trim().replace(/^[>|][-+]?$/, "");
      describingAt = key === "description" ? indent : null;
    } else if (describingAt !== null) {
      const ends = indent < 0 || line[indent] === "#" || (key && indent <= describingAt);
      if (ends) describingAt = null;
      else found.description = `${found.description} ${line.trim()}`.trim();
    }
  }
  const unquoted = (text: string): string => text.replace(/^(["'])(.*)\1$/, "$2");
  return Object.fromEntries(Object.entries(found).map(([key, text]) => [key, unquoted(text)]));
}
