import { type ValidateRequest, validateSkills } from "@skillberth/library";
import { expect, test } from "vitest";
import { place } from "../../../test/support/place.js";
import { skillMd } from "../../../test/support/sandbox.js";

const described = (name: string, description: string, header = "") => ({
  [`skills/${name}/SKILL.md`]: `---\nname: ${name}\ndescription: ${description}\n${header}\n---\n`,
});

async function found(files: Record<string, string>, request?: ValidateRequest) {
  const { skills } = await validateSkills(place(files).workspace, request);
  return skills.flatMap(({ name, diagnostics }) =>
    diagnostics.map(({ severity, code, message }) => `${name} ${severity} ${code} ${message}`),
  );
}

test("declared dependencies are looked for, also when one skill is named", async () => {
  const header = `dependencies:
  tools: [count, countt]
  skills: { style: ^2.0.0, base: ^1.0.0, styles: "*", odd: soon }`;
  const files = {
    ...described("demo", "Does it.", header),
    ...described("style", "Sets the tone.", "version: 1.4.0"),
    ...described("base", "Lies below.", "version: 1.4.0"),
    "tools/count.py": "",
  };
  expect(await found(files, { paths: ["demo"] })).toEqual([
    expect.stringMatching(/warning dependency-missing .*"countt".*did you mean "count"/),
    expect.stringMatching(/dependency-mismatch .*style@\^2.0.0.* is 1.4.0/),
    expect.stringMatching(/dependency-elsewhere .*Did you mean style/),
    expect.stringMatching(/dependency-mismatch .*no version range/),
  ]);
  expect(await found(files, { profile: "standard" })).toContainEqual(
    expect.stringMatching(/error dependency-missing/),
  );
});

test("two descriptions of one task overlap; siblings and skills for people do not", async () => {
  const PULL = "Pull text and tables out of PDF documents. Use when the user wants to read a PDF.";
  const files = {
    ...described(
      "pdf-extract",
      "Extract text and tables from PDF files. Use when asked to read a PDF.",
    ),
    ...described("pdf-reader", PULL),
    ...described("by-hand", PULL, "disable-model-invocation: true"),
    ...described("ship-ios", "Build, sign and upload a release of the iOS app to the store."),
    ...described(
      "ship-android",
      "Build, sign and upload a release of the Android app to the store.",
    ),
  };
  expect(await found(files)).toEqual([expect.stringMatching(/overlap pdf-extract and pdf-reader/)]);
  expect(await found(files, { paths: ["pdf-reader"] })).toHaveLength(1);
});

test("a budget fails, from the configuration or the request", async () => {
  const files = {
    "skills/long/SKILL.md": skillMd("long", { body: "word ".repeat(400) }),
    ...described("wordy", "lengthy ".repeat(100)),
    ".skillberth/config.json": JSON.stringify({ validate: { bodyBudget: 400 } }),
  };
  expect(await found(files)).toEqual([
    expect.stringMatching(/^long error over-budget .* 50\d tokens/),
  ]);
  expect(await found(files, { bodyBudget: 600, listingBudget: 200 })).toEqual([
    expect.stringMatching(/^wordy error over-budget/),
  ]);
});

const MUTED = {
  "skills/a/SKILL.md": skillMd("a", { body: "[x](gone.md)" }),
  "skills/a/docs/more.md": "[x](gone.md)",
  "skills/ab/SKILL.md": "No header.",
  ".skillberth/config.json": JSON.stringify({
    validate: {
      mute: [
        { code: "link-broken", path: "skills/*/docs", reason: "Made by the build" },
        { code: "link-broken", path: "skills/ab", reason: "Stale" },
        { code: "header-missing", reason: "Wishful" },
      ],
    },
  }),
};

test("a mute covers its code at its path, and one that does nothing is named", async () => {
  const { skills, warnings } = await validateSkills(place(MUTED).workspace);
  expect(skills).toMatchObject([
    {
      diagnostics: [{ file: "SKILL.md" }],
      muted: [{ file: "docs/more.md", reason: "Made by the build" }],
    },
    { diagnostics: [{ code: "header-missing" }] },
  ]);
  expect(warnings).toEqual([
    expect.stringContaining("skills/ab matches nothing"),
    expect.stringContaining("header-missing"),
  ]);
});

test("the command groups repeats, and writes SARIF and annotations", async () => {
  const { run, add } = place(MUTED);
  add({ "skills/a/many.md": Array.from({ length: 20 }, (_, n) => `[x](${n}.md)`).join("\n") });
  const [text, sarif, github] = await Promise.all(
    ["text", "sarif", "github"].map((format) => run(["validate", "--format", format])),
  );
  expect([text.status, sarif.status, github.status]).toEqual([1, 1, 1]);
  expect(text.stdout).toMatch(/and 16 more like these.*1 error, 21 warnings, 1 muted/s);
  const { results } = JSON.parse(sarif.stdout).runs[0];
  expect(results).toHaveLength(23);
  expect(results.flatMap(({ suppressions }) => suppressions)).toMatchObject([
    { justification: "Muted: Made by the build" },
  ]);
  expect(github.stdout).toMatch(
    /^::error file=skills\/ab\/SKILL.md,line=1,col=1,title=validate\/header-missing::/,
  );
});
