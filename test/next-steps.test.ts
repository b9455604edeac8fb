import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";
import { commandLine, type NextAction, type NextStep, type StepOptions } from "@skillberth/schema";
import { describe, expect, test } from "vitest";
import { ACTIONS, type ActionEntry } from "../packages/schema/src/advice/vocabulary.js";
import { buildProgram } from "../packages/skillberth/src/cli/program.js";
import { BUILT_IN_NAMES, GROUPS } from "../packages/skillberth/src/definitions/index.js";
import { REPOSITORY } from "./support/sandbox.js";

const AWKWARD = "it's $(a) `b` c";

const SAMPLES: Required<StepOptions> = {
  ...{ scope: "user", accept: ["one", AWKWARD], prefer: "local", release: "minor", to: "2" },
  ...{
    all: true,
    approve: true,
    dryRun: true,
    fix: true,
    fixNames: true,
    frozen: true,
    overwrite: true,
  },
  ...{ sign: true, strict: true, tool: true, latest: true, allowDowngrade: true, managed: true },
  ...{ agent: "codex", as: AWKWARD, digest: "sha256:0", file: "0", from: AWKWARD, key: "k" },
  ...{ name: AWKWARD, reason: AWKWARD, registry: AWKWARD, skill: AWKWARD, source: AWKWARD },
  ...{ noDeps: true, root: "..", evidence: "a", recurs: "3", distinctFrom: "b" },
  ...{ failure: AWKWARD, draft: true, step: "2", type: "tool", transfer: true },
  ...{ versions: "<1.4.0 || >2", selfContained: true, set: "a=b" },
};

const OTHER_CHOICES = { sync: { prefer: "file" }, migrate: { to: "spec" } };

/** What the command would be given, had the line been pasted into a shell. */
async function parsed(line: string) {
  const script = `skillberth() { printf '%s\\0' "$@"; }; ${line}`;
  const words = execFileSync("sh", ["-c", script], { encoding: "utf8" }).split("\0").slice(0, -1);
  let input: Record<string, unknown> | undefined;
  const program = buildProgram(async (_, given) => {
    input = given;
  });
  await program.parseAsync(words, { from: "user" });
  return input as Record<string, unknown>;
}

function withEveryOption(action: NextAction, subject: string): NextStep {
  const entry: ActionEntry = ACTIONS[action];
  const samples = { ...SAMPLES, ...OTHER_CHOICES[action] };
  const options = Object.fromEntries(entry.options.map((name) => [name, samples[name]]));
  return { action, subject: entry.subject && subject, options };
}

function expectOptions(input: Record<string, unknown>, { scope, ...options }: StepOptions) {
  expect(input.global).toBe(scope && true);
  for (const [name, value] of Object.entries(options)) {
    expect(value, `a sample of ${name}`).toBeDefined();
    expect([input[name]].flat().map(String), name).toEqual([value].flat().map(String));
  }
}

const COMMANDS = (Object.keys(ACTIONS) as NextAction[]).filter((action) => action !== "repeat");

test.each(COMMANDS)(
  "%s is a command line that delivers its subject and options",
  async (action) => {
    for (const subject of [AWKWARD, "--json"]) {
      const step = withEveryOption(action, subject);
      const input = await parsed(commandLine(step));
      expectOptions(input, step.options);
      expect(input.json).toBeUndefined();
      if (step.subject) expect(Object.values(input).flat()).toContain(subject);
    }
    const bare = commandLine({ action, options: {} }).replace(/<\w+>/, "filled-in");
    expect(await parsed(bare)).toBeDefined();
  },
);

test.each(ACTIONS.repeat.options)("the flag that repeats a request with %s exists", (name) => {
  const [flag] = commandLine({ action: "repeat", options: { [name]: SAMPLES[name] } }).split(" ");
  const flags = GROUPS.flatMap(({ commands }) => commands)
    .flatMap((command) => [command, ...(command.subcommands ?? [])])
    .flatMap(({ options = [] }) => options.flatMap((option) => option.flags.split(/[ ,]+/)));
  expect(flags).toContain(flag);
});

describe("library source", () => {
  const packages = join(REPOSITORY, "packages");
  const names = [...BUILT_IN_NAMES].join("|");
  /** With the program's name; or quoted as code without it, alone or before a flag or a blank. */
  const SPELLED = new RegExp(
    `skillberth (?:(?:${names})\\b|\\$\\{)|(?:\\\\\`|"[^"\n]*\`)(?:${names})(?: [-<$]|\\\\?\`)`,
  );
  const ALLOWED = [
    "schema/src/advice/shell.ts",
    // Said to a browser that has no token, and so no board to press anything on.
    "board/src/http/guards.ts",
  ];
  const linesMatching = (pattern: RegExp) =>
    readdirSync(packages)
      .filter((name) => !name.includes("skillberth"))
      .flatMap((name) =>
        readdirSync(join(packages, name, "src"), { recursive: true, encoding: "utf8" })
          .filter((file) => file.endsWith(".ts"))
          .map((file) => `${name}/src/${file.split(sep).join("/")}`),
      )
      .filter((file) => !ALLOWED.includes(file))
      .flatMap((file) =>
        readFileSync(join(packages, file), "utf8")
          .split("\n")
          .filter((line) => !/^\s*(\/\/|\/?\*)/.test(line) && pattern.test(line))
          .map((line) => `${file}: ${line.trim()}`),
      );

  test("spells no command", () => {
    expect('"Run `skillberth unpin` first."').toMatch(SPELLED);
    expect('"See `sync --restore`."').toMatch(SPELLED);
    // Vetting's rules speak of the `eval` that languages have.
    const isCommand = (line: string) => SPELLED.test(line.replaceAll("`eval`", ""));
    expect(linesMatching(SPELLED).filter(isCommand)).toEqual([]);
  });

  test("never says to run a step, which may be worded as a button", () => {
    expect(linesMatching(/advise`.*\brun \$\{/i)).toEqual([]);
  });
});
