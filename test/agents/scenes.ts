// Whole projects and home folders, each of which asks every agent many questions in one run.
import { findHarness } from "@skillberth/discover";
import { type FileSpec, skillMd } from "../support/sandbox.js";
import { oddSkillsIn } from "./odd-skills.js";

type Files = Record<string, FileSpec>;

export interface Scene {
  title: string;
  /** By path in the project; `~/` is the home folder, which is at `home`. */
  files(agent: string, home: string): Files;
  /** Where in the project the agent is started. */
  cwd?: string;
  /** Only for agents with these ids. */
  only?: string[];
}

/** A project folder that the agent reads. */
export const rootFor = (agent: string) =>
  agent === "claude-code" ? ".claude/skills" : ".agents/skills";

const slug = (path: string) =>
  path
    .replace("~", "home")
    .replace("..", "up")
    .match(/[a-z\d]+/g)
    ?.join("-");

/** The description is the path, so that a listing shows which of two namesakes it holds. */
function skill(path: string, name = slug(path), more = ""): Files {
  return { [`${path}/SKILL.md`]: `---\nname: ${name}\ndescription: In ${path}\n${more}---\n` };
}

const all = (parts: Files[]): Files => Object.assign({}, ...parts);

function folders(_: string, home: string): Files {
  const owners = [".claude", ".agents", ".codex", ".gemini", ".github", ".opencode", ".copilot"];
  const usual = ["", "app/", "app/src/", "app/src/below/", "other/", "../", "~/"].flatMap((base) =>
    owners.map((owner) => `${base}${owner}/skills`),
  );
  const rare = [
    ...[".opencode/skill", "~/.opencode/skill", "~/.config/opencode/skill"],
    ...["~/.config/opencode/skills", "~/.gemini/extensions/kit/skills"],
    ...["~/for-copilot", "~/for-opencode"],
  ];
  return {
    ...all([...usual, ...rare].map((root) => skill(`${root}/${slug(root)}`, slug(root)))),
    ...all(
      [".opencode/skills/.dotted", "~/.claude/skills", "~/.agents/skills"].map((at) => skill(at)),
    ),
    ...all([".claude", ".agents"].map((owner) => skill(`app/src/${owner}/skills/node_modules`))),
    // A project of ours within the repository means nothing to an agent.
    "app/.skillberth/config.json": '{"formatVersion": 1}',
    "~/.gemini/extensions/kit/gemini-extension.json": '{"name": "kit", "version": "1.0.0"}',
    "~/.copilot/settings.json": JSON.stringify({ skillDirectories: [`${home}/for-copilot`] }),
    "opencode.json": '{"skills": {"paths": ["~/for-opencode"]}}',
  };
}

function namesakes(agent: string): Files {
  const { project, user } = findHarness(agent);
  const inHome = user
    .filter((folder) => !folder.startsWith("/"))
    .map((folder) => folder.replace("$XDG_CONFIG_HOME", "~/.config"))
    .map((folder) => folder.replace(/^\$([A-Z]+)_\w+/, (_, owner) => `~/.${owner.toLowerCase()}`));
  const roots = [...project.map((folder) => `app/${folder}`), ...project, ...inHome].slice(0, 9);
  const pairs = roots.flatMap((first, i) =>
    roots
      .slice(0, i)
      .flatMap((second, j) =>
        [first, second].map((root) => skill(`${root}/p${i}-${j}`, `p${i}-${j}`)),
      ),
  );
  const root = `app/${rootFor(agent)}`;
  return all([
    ...pairs,
    ...["demo", "other"].map((folder) => skill(`${root}/${folder}`, "demo")),
    ...["d", "d-e"].map((folder) => skill(`${root}/${folder}`, "prefix")),
    ...["g/a", "z"].map((folder) => skill(`${root}/${folder}`, "deep")),
    skill(`${root}/hidden-first`, "half-hidden", "disable-model-invocation: true\n"),
    skill(`${root}/hidden-second`, "half-hidden"),
    skill(`${root}/workflow-authoring`, "workflow-authoring"),
    skill(`${root}/simplify`, "simplify"),
    skill(`${root}/linked`, "linked"),
    { [`~/${rootFor(agent)}/linked`]: { link: `../../../project/${root}/linked` } },
    skill("kept/far", "far"),
    { [`${root}/a/far`]: { link: "../../../../kept/far" } },
    { [`${root}/far`]: { link: "../../../kept/far" } },
  ]);
}

function switches(agent: string, home: string): Files {
  const root = `app/${rootFor(agent)}`;
  const plain = ["on", "off", "upper", "wild-a", "wild-b", "by-user", "at-top", "local", "brief"];
  const off = ["off", "UPPER", "by-header", "by-folder"];
  const each = (value: string, names: string[]) =>
    Object.fromEntries(names.map((name) => [name, value]));
  const overrides = (skillOverrides: object) => JSON.stringify({ skillOverrides });
  const jsonc = (settings: object) => `// A comment\n${JSON.stringify(settings)}`;
  const rules = [
    ...off.map((name) => `name = "${name}"`),
    `path = "${home}/../project/${root}/local/SKILL.md"`,
  ];
  return all([
    ...plain.map((name) => skill(`${root}/${name}`, name)),
    skill(`${root}/first`, "by-header"),
    skill(`${root}/by-folder`, "second"),
    {
      "app/.claude/settings.json": overrides({ ...each("off", off), brief: "name-only" }),
      ".claude/settings.json": overrides({ "at-top": "off" }),
      ".claude/settings.local.json": overrides({ local: "user-invocable-only" }),
      "~/.claude/settings.json": overrides(each("off", ["by-user"])),
      "~/.codex/config.toml": [
        "[features]\nomit_skill_descriptions = false",
        ...rules.map((rule) => `[[skills.config]]\n${rule}\nenabled = false`),
      ].join("\n"),
      "app/.gemini/settings.json": jsonc({ skills: { disabled: off } }),
      ".gemini/settings.json": jsonc({ skills: { disabled: ["at-top"] } }),
      "~/.gemini/settings.json": JSON.stringify({ skills: { disabled: ["by-user"] } }),
      "opencode.jsonc": jsonc({ permission: { skill: each("deny", [...off, "wild-*"]) } }),
      "app/opencode.json": jsonc({ permission: { skill: { "wild-b": "allow", brief: "ask" } } }),
      "~/.config/opencode/opencode.json": jsonc({ permission: { skill: { "by-user": "deny" } } }),
      "~/.copilot/settings.json": jsonc({ disabledSkills: off }),
      ".github/copilot/settings.json": jsonc({ disabledSkills: ["at-top"] }),
    },
  ]);
}

function plugins(agent: string, home: string): Files {
  const manifest = (folder: string, name: string, owner = ".claude-plugin"): Files => ({
    [`${folder}/${owner}/plugin.json`]: JSON.stringify({ name }),
  });
  const root = rootFor(agent);
  const installed = ["kit", "off", "lone"];
  const entryFor = (name: string) => [{ scope: "user", installPath: `${home}/shop/${name}` }];
  const shop = { source: { source: "directory", path: `${home}/shop` } };
  return all([
    ...installed.map((name) => manifest(`~/shop/${name}`, name)),
    ...["kit/skills/tool", "off/skills/tool", "lone"].map((at) => skill(`~/shop/${at}`, "tool")),
    skill("~/shop/kit/skills/folder", "header"),
    skill(`${root}/tool`, "tool"),
    skill(`${root}/bundle/skills/inner`, "inner"),
    manifest(`${root}/bundle`, "bundle", ".codex-plugin"),
    manifest(".", "whole-project"),
    {
      "~/shop/.claude-plugin/marketplace.json": JSON.stringify({
        name: "shop",
        owner: { name: "Shop" },
        plugins: installed.map((name) => ({ name, source: `./${name}` })),
      }),
      "~/.claude/plugins/known_marketplaces.json": JSON.stringify({
        shop: { ...shop, installLocation: `${home}/shop`, lastUpdated: "2026-01-01T00:00:00Z" },
      }),
      "~/.claude/plugins/installed_plugins.json": JSON.stringify({
        version: 2,
        plugins: Object.fromEntries(installed.map((name) => [`${name}@shop`, entryFor(name)])),
      }),
      "~/.claude/settings.json": JSON.stringify({
        enabledPlugins: Object.fromEntries(
          installed.map((name) => [`${name}@shop`, name !== "off"]),
        ),
      }),
    },
  ]);
}

/** Names and descriptions vary in length, a fifth are the user's, and some folders sort elsewhere. */
function crowd(count: number, length: number, more: Files = {}): Scene["files"] {
  return (agent) =>
    all([
      more,
      ...Array.from({ length: count }, (_, index) => {
        const name = `s${"x".repeat(index % 7)}-${(index * 7919) % 10_007}`;
        const folder = `${index % 5 ? "" : "~/"}${rootFor(agent)}/${index % 11 ? "" : "z"}${name}`;
        const description = "d".repeat(length + ((index * 37) % 41) - 20);
        return { [`${folder}/SKILL.md`]: skillMd(name).replace(/Does .*/, description) };
      }),
    ]);
}

const WITH_BUDGETS = ["claude-code", "codex", "github-copilot"];

export const SCENES: readonly Scene[] = [
  { title: "odd skills", files: (agent) => oddSkillsIn(rootFor(agent)) },
  { title: "folders", files: folders, cwd: "app/src" },
  { title: "namesakes", files: namesakes, cwd: "app" },
  { title: "off switches", files: switches, cwd: "app" },
  { title: "plugins", files: plugins, only: ["claude-code", "codex"] },
  { title: "768 skills", files: crowd(768, 200) },
  {
    title: "a budget that is set",
    only: WITH_BUDGETS,
    files: crowd(300, 400, {
      "~/.claude/settings.json": '{"skillListingBudgetFraction": 0.02}',
      "~/.codex/config.toml": "model_context_window = 100000\n",
    }),
  },
];
