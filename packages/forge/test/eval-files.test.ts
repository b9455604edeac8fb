import { createFile, createTree } from "@skillberth/bundle";
import { describe, expect, test } from "vitest";
import { readEvals } from "../src/evals/read/suite.js";

function read(content: unknown, files: string[] = [], name = "acme-sort") {
  const text =
    typeof content === "string" || content instanceof Buffer ? content : JSON.stringify(content);
  const tree = createTree([
    createFile("evals/evals.json", text),
    ...files.map((path) => createFile(path, path)),
  ]);
  return readEvals(tree, name);
}
const texts = (content: unknown, files?: string[]) =>
  read(content, files).cases.map(({ assertions }) => assertions.map(({ text }) => text));
const codes = (content: unknown, files?: string[]) =>
  read(content, files).diagnostics.map(({ severity, code }) => `${severity} ${code}`);

const [TRIGGERED, NOT_TRIGGERED] = ["The skill is triggered", "The skill is not triggered"];
const ASKED = {
  id: 1,
  question: "Sort it.",
  ground_truth: "A list.",
  expected_behavior: ["It sorts"],
};
const PROMPTED = {
  id: "1",
  prompt: "Sort it.",
  expected_output: "A list.",
  assertions: ["It sorts"],
};

describe("one case reads the same in every shape", () => {
  const saved = JSON.stringify({ evals: [PROMPTED] }, null, 2);
  test.each([
    ["assertions", { skill_name: "acme-sort", evals: [PROMPTED] }],
    [
      "expectations",
      { evals: [{ ...PROMPTED, assertions: undefined, expectations: ["It sorts"] }] },
    ],
    [
      "named assertions",
      { evals: [{ ...PROMPTED, assertions: [{ name: "a", text: "It sorts" }] }] },
    ],
    ["a list", [{ ...ASKED, expected_skill: "acme-sort", expected_script: null }]],
    ["cases", { version: 1, skill: "acme-sort", cases: [{ ...ASKED, expected_script: "None" }] }],
    ["a bare case", ASKED],
    ["UTF-16 and CRLF", Buffer.from(`\uFEFF${saved.replaceAll("\n", "\r\n")}`, "utf16le")],
    ["comments and a last comma", `// Cases\n${saved.replace(/\]\n\}$/, "],\n}")}`],
  ])("%s", (_, content) => {
    const assertions = [
      { kind: "trigger", wanted: true, text: TRIGGERED },
      { kind: "prose", text: "It sorts" },
    ];
    const only = {
      id: "1",
      prompt: "Sort it.",
      expected: "A list.",
      inputs: [],
      files: [],
      assertions,
    };
    expect(read(content)).toMatchObject({ cases: [only], diagnostics: [] });
  });
});

test.each([
  [{ should_trigger: false, expected_skill: "acme-sort" }, [NOT_TRIGGERED]],
  [{ expected_skill: null }, [NOT_TRIGGERED]],
  [{ expected_skill: "acme-merge" }, [NOT_TRIGGERED]],
  [{ acceptable_skills: ["acme-sort", "acme-merge"], checks: ["Sorted"] }, ["Sorted"]],
  [{ expected_output: "A list." }, [TRIGGERED, "A list."]],
  [{ must_not: ["Delete files."] }, [TRIGGERED, "It does not do this: Delete files."]],
  [{ expected_script: "run.py" }, [TRIGGERED, "scripts/run.py is used"]],
  [
    { expected_references: ["skills/acme-sort/scripts/run.py"] },
    [TRIGGERED, "scripts/run.py is used"],
  ],
])("%j asserts %j", (keys, wanted) => {
  expect(texts([{ query: "Sort it.", ...keys }], ["scripts/run.py"])).toEqual([wanted]);
});

test("a name that all cases expect is taken for an earlier one, unless they also expect this", () => {
  const expecting = (...names: string[]) =>
    names.map((expected_skill) => ({ query: "q", expected_skill }));
  expect(texts(expecting("sort", "sort"))).toEqual([[TRIGGERED], [TRIGGERED]]);
  expect(codes(expecting("sort", "sort"))).toEqual(["warning eval-skill-renamed"]);
  expect(texts(expecting("sort", "acme-sort"))).toEqual([[NOT_TRIGGERED], [TRIGGERED]]);
});

test("inputs are found from the skill or from the eval file, and keep the path as written", () => {
  const files = ["./evals/files/a.csv", "files\\b.csv", "evals/app/"];
  const [only] = read(
    [{ prompt: "p", files }],
    ["evals/files/a.csv", "evals/files/b.csv", "evals/app/src/c.py"],
  ).cases;
  expect(only.files.map(({ path }) => path)).toEqual([
    "evals/files/a.csv",
    "files/b.csv",
    "evals/app/src/c.py",
  ]);
});

const asserting = (assertion: unknown) => [{ prompt: "p", assertions: [assertion] }];

test.each(
  [
    ["", "error eval-syntax"],
    [`[${"0,".repeat(300_000)}]`, "error eval-too-large"],
    ['[{"prompt": "p"', "error eval-syntax"],
    ["[".repeat(50_000), "error eval-syntax"],
    [[], "error eval-empty"],
    [{ tests: [PROMPTED] }, "error eval-empty"],
    [null, "error eval-empty"],
    [["Sort it."], "error eval-prompt-missing"],
    [[{ prompt: "p", should_trigger: "no" }], "error eval-value-invalid"],
    [[{ prompt: "p", files: ["../../secret"] }], "error eval-file-missing"],
    [[{ prompt: "p", acceptable_skills: ["acme-sort", "b"] }], "error eval-case-empty"],
    [asserting(["nested"]), "error eval-value-invalid"],
    [asserting({ type: "contains_pattern", pattern: "(" }), "error eval-assertion-invalid"],
    [asserting({ type: "contains" }), "error eval-assertion-invalid"],
    [asserting({ type: "file_exists", file: "../out" }), "error eval-assertion-invalid"],
    [asserting({ type: "compiles", text: "It compiles" }), "warning eval-type-unknown"],
    [[PROMPTED, PROMPTED], "warning eval-id-repeated"],
    [[{ prompt: "p", expected_script: "evals.json" }], "warning eval-use-unchecked"],
    [{ expects: [{ query: "a" }, { query: "b" }] }, "warning eval-steps-apart"],
  ].map(([content, code]) => ({ content, code })),
)("$code", ({ content, code }) => {
  expect(codes(content)).toEqual([code]);
});

test("a misspelt key is named at its line, and so is a file that is not run", () => {
  const { diagnostics } = read('[{\n  "prompt": "p",\n  "asertions": []\n}]', ["eval/more.json"]);
  expect(diagnostics).toMatchObject([
    { code: "eval-key-unknown", line: 3, remedy: 'Did you mean "assertions"?' },
    {
      code: "eval-file-other",
      remedy: expect.stringContaining("eval acme-sort --file eval/more.json"),
    },
  ]);
});
