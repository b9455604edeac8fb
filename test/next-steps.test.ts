import { execFileSync } from "node:child_process";
import { commandLine, type NextAction, type NextStep, type StepOptions } from "@skillberth/schema";
import { expect, test } from "vitest";
import { ACTIONS, type ActionEntry } from "../packages/schema/src/advice/vocabulary.js";
import { buildProgram } from "../packages/skillberth/src/cli/program.js";

const AWKWARD = "it's $(a) `b` c";

const SAMPLES: Required<StepOptions> = {
  ...{ scope: "user", accept: ["one", AWKWARD], prefer: "local", release: "minor", to: "2" },
  ...{ all: true, approve: true, dryRun: true, fix: true, frozen: true, overwrite: true },
  ...{ sign: true, strict: true, tool: true, latest: true, allowDowngrade: true },
  ...{ agent: "codex", as: AWKWARD, digest: "sha256:0", file: "0", from: AWKWARD, key: "k" },
  ...{ name: AWKWARD, reason: AWKWARD, registry: AWKWARD, skill: AWKWARD, source: AWKWARD },
  ...{ type: "tool", versions: "<1.4.0 || >2" },
};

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
  const samples = { ...SAMPLES, ...(action === "sync" && { prefer: "file" }) };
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

test("each flag of a repeat is one that install or update takes", async () => {
  const { prefer, ...options } = withEveryOption("repeat", "").options;
  const flagsOf = (options: StepOptions) => commandLine({ action: "repeat", options });
  expectOptions(await parsed(`skillberth install a ${flagsOf(options)}`), options);
  expectOptions(await parsed(`skillberth update a ${flagsOf({ prefer })}`), { prefer });
});
