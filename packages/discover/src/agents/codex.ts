import { isUtf8 } from "node:buffer";
import { relative } from "node:path";
import { compareText, countCharacters, isRecord, parseJsonCollection } from "@skillberth/schema";
import type { Workspace } from "@skillberth/workspace";
import { documented, SHARED_PROJECT_FOLDER, SHARED_USER_FOLDER } from "../harness/harness.js";
import { expandFolder, typedPath } from "../harness/paths.js";
import { readSettings, type Settings, section, texts } from "../settings.js";
import { realOrSame } from "../walk.js";
import type { Agent, Budget, Candidate, Listed, Obstacle, Reading } from "./agent.js";
import { BAD_YAML, type Fault, NO_DESCRIPTION, NO_HEADER, rejected, wrongType } from "./faults.js";
import { parseYaml, quoteValues, type SkillFile, type Yaml } from "./skill-file.js";

export const CODEX_BUNDLED_FOLDER = "$CODEX_HOME/skills/.system";

const MAX_NAME = 64;
const MAX_DESCRIPTION = 1024;
/** The listing may take this share of the context window. Its table of roots counts in part. */
const BUDGET = { window: 272_000, share: 0.02, freeForRoots: 36 };
/** It minds a key that appears twice only if it reads that key. */
const KEYS_READ = ["name", "description", "metadata", "metadata.short-description"];
const PLUGIN_MANIFESTS = [".codex-plugin/plugin.json", ".claude-plugin/plugin.json"];

export const codex: Agent = {
  harness: documented("codex", {
    checkedAgainst: "0.177.3",
    project: [SHARED_PROJECT_FOLDER, ".codex/skills"],
    user: [SHARED_USER_FOLDER, "$CODEX_HOME/skills", "/etc/codex/skills"],
    markers: [".codex", "$CODEX_HOME", "/etc/codex"],
    depth: 6,
    enters: { dotFolders: false, skills: true, clutter: true, top: true },
    clash: "both-stay",
    readsSubfolders: true,
  }),
  alsoReads: "bundled",
  passesOver({ link }) {
    if (link !== "entry") return null;
    const reason = "Its SKILL.md is a symbolic link, which Codex skips.";
    return { status: "misplaced", reason, remedy: "Link the folder instead, or copy the file." };
  },
  read,
  async configure(workspace, skipped) {
    const toml = await import("smol-toml");
    const file = expandFolder("$CODEX_HOME/config.toml", workspace);
    const settings = readSettings(file, skipped, toml.parse);
    return {
      switchedOff: switchesIn(section(settings.skills), file, workspace),
      describes: section(settings.features).omit_skill_descriptions === false,
      budget: budgetOf(Number(settings.model_context_window) || BUDGET.window, file),
    };
  },
};

function read(file: SkillFile): Reading {
  const reject = (fault: Fault): Reading => rejected("Codex", file, fault);
  if (!isUtf8(file.bytes)) {
    return reject({ cause: "reads only UTF-8", codes: ["encoding-not-utf8", "encoding-utf16"] });
  }
  const header = /^[^\S\n\uFEFF]*---[^\S\n]*\n([\s\S]*?)\n[^\S\n]*---[^\S\n]*(?:\n|$)/.exec(
    file.text,
  )?.[1];
  if (header === undefined) return reject(NO_HEADER);
  const yaml = file.parse(header) ?? file.parse(mended(header));
  if (!yaml || yaml.hasControlCharacter || yaml.repeated.some((key) => KEYS_READ.includes(key))) {
    return reject(BAD_YAML);
  }
  const misfit = misfitIn(yaml.fields);
  if (misfit) return reject(misfit);

  const description = oneLine(yaml, "description");
  if (description === "") return reject(NO_DESCRIPTION);
  const own = oneLine(yaml, "name") || file.source.folder;
  if (countCharacters(own) > MAX_NAME) {
    return reject({ cause: `allows a name ${MAX_NAME} characters`, codes: ["name-invalid"] });
  }
  const plugin = pluginAround(file);
  return {
    name: plugin ? `${plugin}:${own}` : own,
    alias: plugin ? own : undefined,
    description: [...description].slice(0, MAX_DESCRIPTION).join(""),
    obstacle: policyOf(file),
  };
}

function mended(header: string): string {
  return quoteValues(header, ({ value }) => {
    if (/^["'|>]/.test(value)) return false;
    return value.includes(": ") || (/^[[{@`]/.test(value) && parseYaml(value) === null);
  });
}

function misfitIn({ name, description, metadata }: Record<string, unknown>): Fault | null {
  if (metadata != null && !isRecord(metadata)) return wrongType("metadata", "a map");
  const short = section(metadata)["short-description"];
  const wanted = Object.entries({ name, description, "metadata.short-description": short });
  const misfit = wanted.find(([, value]) => typeof value === "object" && value !== null);
  return misfit ? wrongType(misfit[0], "text") : null;
}

/** Any scalar will do, and is taken as it was typed. */
function oneLine({ fields, bare }: Yaml, key: string): string {
  const value = fields[key] ?? "";
  const text = typeof value === "string" ? value : (bare(key) ?? String(value));
  return text.trim().replace(/\s+/g, " ");
}

function pluginAround({ source }: SkillFile): string | undefined {
  const manifest = source.above(PLUGIN_MANIFESTS);
  return manifest === null ? undefined : texts(section(parseJsonCollection(manifest)).name)[0];
}

function policyOf({ source }: SkillFile): Obstacle | null {
  const text = source.beside("agents/openai.yaml");
  const policy = section(text?.includes("policy") ? parseYaml(text)?.fields.policy : null);
  const products = texts(policy.products).map((product) => product.toLowerCase());
  if (products.length > 0 && !products.includes("codex")) {
    const reason = "policy.products in its agents/openai.yaml leaves Codex out.";
    return { status: "disabled", reason, remedy: "Add codex to that list." };
  }
  if (policy.allow_implicit_invocation !== false) return null;
  return {
    status: "limited",
    reason: "Its agents/openai.yaml forbids implicit invocation, so only you can invoke it.",
    remedy: "Remove policy.allow_implicit_invocation if the model should choose it.",
    listed: "nothing",
  };
}

function switchesIn(
  skills: Settings,
  file: string,
  workspace: Workspace,
): (candidate: Candidate) => Obstacle | null {
  // A rule that gives both a path and a name, or neither, is ignored.
  const rules = [skills.config]
    .flat()
    .map(section)
    .filter(({ path, name }) => (typeof path === "string") !== (typeof name === "string"))
    .map(({ path, name, enabled }) => ({
      entry: typeof path === "string" ? realOrSame(typedPath(path, workspace)) : null,
      name,
      enabled,
    }));
  const off = (what: string): Obstacle => ({
    status: "disabled",
    reason: `${what} in ${file} has enabled = false.`,
    remedy: "Remove that entry, or set enabled = true.",
  });

  return ({ name, skill, root }) => {
    if (root.kind === "bundled" && section(skills.bundled).enabled === false) {
      return off("[skills.bundled]");
    }
    if (rules.length === 0) return null;
    const entry = realOrSame(skill.entry);
    const rule = rules.findLast((one) => one.entry === entry || one.name === name);
    return rule?.enabled === false ? off("Its [[skills.config]] entry") : null;
  };
}

/** Its own skills come first, then the project's and the user's, each by name. */
function budgetOf(window: number, file: string): Budget {
  const limit = Math.floor(window * BUDGET.share);
  const rankOf = ({ root }: Candidate): number =>
    root.kind === "bundled" ? 0 : root.scope === "project" ? 1 : 2;
  const byTurn = (left: Candidate, right: Candidate): number =>
    rankOf(left) - rankOf(right) ||
    compareText(left.name, right.name) ||
    compareText(left.skill.entry, right.skill.entry);
  const costOf = ({ name, skill }: Candidate): number =>
    tokensIn(`- ${name}: (file: r0/${relative(skill.root, skill.entry)})\n`);

  return {
    size: `${limit.toLocaleString("en")} tokens`,
    offSwitch: `Add a [[skills.config]] entry with a skill's name and enabled = false to ${file}.`,
    fit(candidates) {
      const roots = new Set(candidates.map(({ skill }) => `- \`r0\` = \`${skill.root}\`\n`));
      let room = limit - Math.max(0, tokensIn([...roots].join("")) - BUDGET.freeForRoots);
      const kept = new Set<Candidate>();
      for (const candidate of candidates.toSorted(byTurn)) {
        const cost = costOf(candidate);
        if (cost > room) continue;
        room -= cost;
        kept.add(candidate);
      }
      // Descriptions share what is left, and are all gone before a name is.
      const most = kept.size < candidates.length ? "name" : null;
      return candidates.map((one): Listed => (kept.has(one) ? (most ?? one.listed) : "nothing"));
    },
  };
}

function tokensIn(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / 4);
}
