// The compiler sees to it that every action has a button. These hold the packages' source to that.
import fs from "node:fs";
import { join, sep } from "node:path";
import { createFile, createTree, validateTree } from "@skillberth/bundle";
import {
  advise,
  blank,
  type NextAction,
  type NextStep,
  next,
  unsafe,
  wordHint,
} from "@skillberth/schema";
import { expect, onTestFinished, test } from "vitest";
import { skillMd } from "../../../test/support/sandbox.js";
import { type About, buttonFor } from "../src/steps/buttons.js";
import { diagnosticsOf, listenForSteps, problemOf, remarkOf } from "../src/steps/wording.js";

const PACKAGES = join(import.meta.dirname, "../..");
const FRONT_ENDS = ["skillberth", "create-skillberth", "mcp"];

/** What no route of the board calls. */
const UNCALLED = [
  /^forge\/src\/(drafts|extend|audit\.ts)/,
  /^export\/src\/(targets\/(claude-)?plugin|export-skills|output)\.ts/,
  /^registry\/src\/proposal\//,
  /^scaffold\/src\/repository\.ts/,
];

const SOURCES = fs
  .readdirSync(PACKAGES)
  .filter((name) => !FRONT_ENDS.includes(name))
  .flatMap((name) =>
    fs
      .readdirSync(join(PACKAGES, name, "src"), { recursive: true, encoding: "utf8" })
      .map((file) => `${name}/src/${file.split(sep).join("/")}`),
  )
  .filter((file) => file.endsWith(".ts") && !UNCALLED.some((pattern) => pattern.test(file)))
  .map((file) => {
    const text = fs.readFileSync(join(PACKAGES, file), "utf8");
    return { file, code: text.replace(/^\s*(\/\/|\/?\*).*$/gm, "") };
  });

const ADVISED = SOURCES.flatMap(({ file, code }) =>
  [...code.matchAll(/\bnext\("([\w-]+)"(?:, \{([^}]*)\})?/g)].map(([, action, details = ""]) => ({
    file,
    action: action as NextAction,
    options: [...details.matchAll(/(?:^|,)\s*(\w+)\s*(?=[:,]|$)/g)]
      .map(([, name]) => name)
      .filter((name) => name !== "subject"),
  })),
);

const ABOUT: About = {
  skill: "tug",
  review: { kind: "source", scope: "project", name: "", source: "./tug" },
  request: { path: "/review/apply", body: {} },
};

function stepOf(action: NextAction, options: readonly string[]): NextStep {
  const value = (name: string) => ({ scope: "user", accept: ["rule"] })[name] ?? "value";
  const given = Object.fromEntries(options.map((name) => [name, value(name)]));
  return { action, subject: "tug", options: given };
}

test("every step that the packages advise has a button", () => {
  expect(ADVISED.length).toBeGreaterThan(140);
  const lacking = ADVISED.filter(({ action, options }) => {
    // Where the options come from elsewhere, they are those of an approval.
    const given = action === "repeat" && options.length === 0 ? ["approve"] : options;
    return buttonFor(stepOf(action, given), ABOUT) === null;
  });
  // The board compares no general tool with the registry.
  expect(lacking.map(({ file, action }) => `${file}: ${action}`)).toEqual([
    "library/src/central/catch-up.ts: bump-tool",
  ]);
});

test("and no button drops an option, unless the page that it leads to asks for that", () => {
  const asked: Partial<Record<NextAction, string[]>> = {
    approve: ["digest", "accept", "reason"],
    install: ["as"],
    update: ["allowDowngrade"],
    unblock: ["digest", "file", "key", "name", "versions", "source"],
    import: ["dryRun"],
    eval: ["draft"],
    version: ["tool"],
  };
  const dropped = ADVISED.flatMap(({ file, action, options }) => {
    const button = (given: string[]) => JSON.stringify(buttonFor(stepOf(action, given), ABOUT));
    const isHeeded = (name: string) =>
      name === "scope" ||
      asked[action]?.includes(name) ||
      button(options) !== button(options.filter((other) => other !== name));
    return options.filter((name) => !isHeeded(name)).map((name) => `${file}: ${action} ${name}`);
  });
  expect(dropped).toEqual([]);
});

test("no sentence of theirs spells a flag, but where the board cannot meet it", () => {
  const FLAG = /["`][^"`\n]*[a-z,.;] (--[a-z][\w-]+|-[agosy]\b)/g;
  const spelled = SOURCES.filter(
    ({ file }) => !/^(vet|syntax|schema\/src\/advice|guard\/src\/hook)\//.test(file),
  )
    .flatMap(({ file, code }) => [...code.matchAll(FLAG)].map(([, flag]) => `${file} ${flag}`))
    .sort();
  expect(spelled).toEqual([
    // Before there is a page.
    "board/src/board.ts --port",
    // The code of these is answered with “Fetch”.
    "install/src/follow/set-file.ts --offline",
    // The board names one skill, no agent to remove it from, and no source to select by.
    "install/src/plan/choose.ts -s",
    "install/src/plan/install.ts -s",
    "install/src/plan/remove.ts -a",
    "library/src/explain.ts --needs",
    "registry/src/failures.ts --offline",
    "registry/src/resolve.ts --offline",
    // Git's own.
    "registry/src/sources/submodules.ts --recurse-submodules",
    "standing/src/by-source.ts -g",
  ]);
});

test("a hint names its buttons, and a repeated request keeps what it had", () => {
  const hint = advise`${next("repeat", { overwrite: true })} does it, or ${next("unpin", { subject: "pdf" })}.`;
  const request = { path: "/lock/remove", body: { name: "pdf" } };
  expect(problemOf(unsafe("held", "Held.", hint), { request })).toMatchObject({
    hint: "“Overwrite” does it, or “Unpin”.",
    steps: [
      { label: "Overwrite", ask: { ...request, body: { name: "pdf", overwrite: "yes" } } },
      { label: "Unpin", ask: { path: "/lock/unpin", body: { name: "pdf" } } },
    ],
  });
});

test("a step that leaves its source to the user asks for one", () => {
  const step = next("review", { subject: blank("source") });
  expect(buttonFor(step, {})).toMatchObject({ ask: { path: "/review/open" } });
});

test("a command in a warning becomes a button only if a package advised it", () => {
  onTestFinished(listenForSteps());
  const warning = wordHint(advise`Use ${next("trust-add", { subject: blank("root.pem") })}.`);
  expect(remarkOf(warning)).toMatchObject({
    text: "Use “Trust a source or key”.",
    steps: [{ ask: { path: "/decisions/trust" } }],
  });
  const quoted = "Its description says `skillberth trust add example/skills`.";
  expect(remarkOf(quoted)).toEqual({ text: quoted, steps: [] });
});

test("a fault in another's skill names no button", () => {
  const tree = createTree([
    createFile("SKILL.md", Buffer.from(skillMd("a", { header: "version: 1.0" }))),
  ]);
  const { diagnostics } = validateTree(tree, "a");
  const found = diagnostics.filter(({ code }) => code === "version-unquoted");
  expect([...diagnosticsOf(found, "a"), ...diagnosticsOf(found, null)]).toMatchObject([
    { remedy: "Put it in double quotes; “Fix” does.", steps: [{ label: "Fix" }] },
    { remedy: "Put it in double quotes.", steps: [] },
  ]);
});
