// A program written against release 0.1 still finds all that it imports, and can call it as it did.
import { join } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import RELEASED from "../samples/released/exports.json";
import { REPOSITORY } from "../support/sandbox.js";
import { TypeComparison } from "./types.js";

const HANDLES = ["Decision", "ExportCache", "Library", "Plan", "Policy", "Skill"];
/** The insides of `ExportCache`, and of the constructor of `Catalogue`. No package exported their types. */
const INTERNAL = /^(Way|Library\.exclusionOf|SearchIndex|Parts)\b/;

test.each(Object.entries(RELEASED))("%s exports all that it did", async (name, released) => {
  const exported = await import(`../../packages/${name}/src/index.ts`);
  expect(released.filter((one) => exported[one] === undefined)).toEqual([]);
});

test("every call takes what it took, and gives what it gave", () => {
  const pairs = Object.keys(RELEASED).map((name) => ({
    name,
    old: join(REPOSITORY, `test/samples/released/types/${name}.d.ts`),
    now: join(REPOSITORY, `packages/${name}/src/index.ts`),
  }));
  const { config } = ts.readConfigFile(join(REPOSITORY, "tsconfig.json"), ts.sys.readFile);
  const { options } = ts.parseJsonConfigFileContent(config, ts.sys, REPOSITORY);
  const program = ts.createProgram(
    pairs.flatMap(({ old, now }) => [old, now]),
    options,
  );
  const comparison = new TypeComparison(program.getTypeChecker(), HANDLES);
  for (const { name, old, now } of pairs) {
    comparison.modules(name, program.getSourceFile(old), program.getSourceFile(now));
  }
  expect([...comparison.breaks].filter((it) => !INTERNAL.test(it))).toEqual([]);
});
