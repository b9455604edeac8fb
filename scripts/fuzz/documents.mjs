// Mutated sets, requests, policies, plugins, marketplaces and evals. No source that one of them
// names is opened, since a mutation could name any folder or host.
import fs from "node:fs";
import { basename, dirname, join } from "node:path";
import {
  createFile,
  createTree,
  findPlugins,
  findSkills,
  listedSource,
  readAtOnce,
  readPlugin,
} from "@skillberth/bundle";
import { unsafe } from "@skillberth/schema";
import { approvalsOf, loadPolicy } from "@skillberth/trust";
import { vetTree } from "@skillberth/vet";
import { loadConfig } from "@skillberth/workspace";
import { readEvals } from "../../packages/forge/src/evals/read/suite.js";
import { readSet } from "../../packages/install/src/follow/set-file.js";
import { planRequests, readRequests } from "../../packages/review/src/queue/requests.js";
import { mutateJson, pick } from "./mutate.mjs";

const SKILL = "---\nname: demo\ndescription: A demo.\n---\nGreet the user.\n";
const SET = {
  formatVersion: 1,
  name: "team",
  sources: [
    { source: "acme/skills#^1.0", skills: ["a", "*"] },
    ...["deploy@^2", "./here", "npm:a@1", "git+https://example.com/a.git#v1"].map((source) => ({
      source,
    })),
  ],
};
const REQUEST = {
  formatVersion: 1,
  digest: `sha256:${"0".repeat(64)}`,
  name: "demo",
  version: "1.0.0",
  source: { kind: "git", location: "https://example.com/a.git", path: "demo", ref: "v1" },
};
const hooksRunning = (command) => ({
  PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command }] }],
});
const PLUGIN = {
  "kit/.claude-plugin/plugin.json": {
    name: "kit",
    version: "1.0.0",
    skills: ["./skills"],
    commands: "./commands",
    hooks: { hooks: hooksRunning("date") },
    mcpServers: "./.mcp.json",
  },
  "kit/hooks/hooks.json": { hooks: hooksRunning('sh "$CLAUDE_PLUGIN_ROOT/run.sh"') },
  "kit/.mcp.json": {
    mcpServers: {
      near: { command: "npx", args: ["-y", "server@1"], env: { KEY: "value" } },
      far: { type: "http", url: "https://example.com/mcp", headers: { Accept: "*/*" } },
    },
  },
  "kit/.lsp.json": { go: { command: "gopls", args: ["serve"] } },
};
const MARKETPLACE = {
  ".claude-plugin/marketplace.json": {
    name: "shop",
    metadata: { pluginRoot: "." },
    plugins: [
      { name: "kit", source: "./kit", strict: false, skills: ["./skills/demo"] },
      { name: "hub", source: { source: "github", repo: "acme/hub", ref: "v1" } },
      { name: "part", source: { source: "git-subdir", url: "https://example.com/a", path: "b" } },
      { name: "pack", source: { source: "npm", package: "a" }, hooks: hooksRunning("date") },
    ],
  },
};
const SETTINGS = ["authoring/config.json", "blacklist.json", "reviews.json"];
const EVALS = {
  skill_name: "demo",
  evals: [
    {
      id: 1,
      prompt: "Sum up the sales.",
      files: ["evals/sales.csv"],
      expected_output: "A sum",
      assertions: [{ type: "contains_pattern", file: "a.md", pattern: "N.*1,?2" }, "It is brief"],
    },
    { question: "What is CSV?", should_trigger: false, expected_skill: null },
  ],
};

export function documentTargets(options, samples) {
  const { workspace, scope } = options;
  const withFiles = async (files, read) => {
    const paths = Object.keys(files).map((name) => join(scope.stateDir, name));
    for (const [index, content] of Object.values(files).entries()) {
      fs.mkdirSync(dirname(paths[index]), { recursive: true });
      fs.writeFileSync(paths[index], content);
    }
    try {
      await read();
    } finally {
      for (const path of paths) fs.rmSync(path);
    }
  };
  const mutated = (random, value) => mutateJson(random, JSON.stringify(value));
  const [review] = fs.readdirSync(join(samples, "signed/reviews"));
  const signed = Object.fromEntries(
    ["sources.json", `reviews/${review}`].map((name) => [
      name,
      fs.readFileSync(join(samples, "signed", name)),
    ]),
  );
  const { digest } = JSON.parse(signed[`reviews/${review}`]).review;

  return {
    set: (random) =>
      withFiles({ "set.json": mutated(random, SET) }, () =>
        readSet("set.json", scope.stateDir, options),
      ),
    request: (random) =>
      withFiles({ "requests/demo.json": mutated(random, REQUEST) }, () => {
        planRequests(scope, [REQUEST], new Set());
        readRequests(scope, (_, error) => {
          throw error;
        });
      }),
    "signed review"(random) {
      const name = pick(random, Object.keys(signed));
      return withFiles({ ...signed, [name]: mutateJson(random, signed[name]) }, async () => {
        approvalsOf(await loadPolicy(workspace, scope, options), digest, new Date());
      });
    },
    settings(random) {
      const path = pick(random, SETTINGS);
      const content = mutateJson(random, fs.readFileSync(join(samples, path)));
      return withFiles({ [basename(path)]: content }, async () => {
        loadConfig(workspace);
        approvalsOf(await loadPolicy(workspace, scope, options), digest, new Date());
      });
    },
    plugin: (random) => vetPlugins(random, PLUGIN),
    marketplace: (random) => vetPlugins(random, MARKETPLACE),
    evals(random) {
      const tree = createTree([
        createFile("SKILL.md", SKILL),
        createFile("evals/evals.json", mutated(random, EVALS)),
        createFile("evals/sales.csv", "a,1\n"),
      ]);
      const error = readEvals(tree, "demo").diagnostics.find((one) => one.severity === "error");
      if (error) throw unsafe(error.code, error.message, "");
    },
  };
}

/** Of a marketplace with one plugin, in which one of the files in `part` is mutated. */
async function vetPlugins(random, part) {
  const chosen = pick(random, Object.keys(part));
  const documents = Object.entries({ ...PLUGIN, ...MARKETPLACE }).map(([path, value]) => {
    const text = JSON.stringify(value);
    return createFile(path, path === chosen ? mutateJson(random, text) : text);
  });
  const source = sourceOf([
    ...documents,
    createFile("kit/skills/demo/SKILL.md", SKILL),
    createFile("kit/commands/greet.md", "Greet the user.\n"),
    createFile("kit/run.sh", "date\n"),
  ]);
  findSkills(source);
  for (const plugin of readAtOnce(findPlugins(source, {})).plugins) {
    await vetTree(readAtOnce(readPlugin(source, plugin, {})).tree);
  }
}

export function sourceOf(files) {
  const listing = files.map((file) => ({
    ...file,
    kind: "file",
    size: file.bytes.length,
    read: () => file.bytes,
  }));
  return listedSource({ label: "case", name: "case" }, listing);
}
