import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { REPOSITORY, sandbox } from "./support/sandbox.js";

/** A copy of the built package, as an install would leave it. */
function installed() {
  const { project, home } = sandbox({});
  for (const part of [
    "bin",
    "package.json",
    "dist/package.json",
    "dist/load.js",
    "dist/program.js",
  ]) {
    fs.cpSync(join(REPOSITORY, "packages/skillberth", part), join(project, part), {
      recursive: true,
    });
  }
  const cache = join(project, ".cache", `program-common-${process.version}-${process.arch}`);
  const help = (env = {}) =>
    execFileSync(process.execPath, [join(project, "bin/skillberth.cjs"), "--help"], {
      env: { HOME: home, ...env },
      encoding: "utf8",
    });
  return { project, cache, help };
}

it("keeps its compiled code once, in its own package, and replaces a damaged cache", () => {
  const { cache, help } = installed();
  const text = help({ NODE_DISABLE_COMPILE_CACHE: "1" });
  expect(fs.existsSync(cache)).toBe(false);

  expect(help()).toBe(text);
  const { ino } = fs.statSync(cache);
  expect(help()).toBe(text);
  expect(fs.statSync(cache).ino).toBe(ino);

  const damaged = fs.readFileSync(cache).fill(7, 1000, 90_000);
  fs.writeFileSync(cache, damaged);
  expect(help()).toBe(text);
  expect(fs.readFileSync(cache).equals(damaged)).toBe(false);
});

it("never runs code that was cached for other bytes of the same length", () => {
  const [changed, clean] = [installed(), installed()];
  changed.help();
  const program = join(changed.project, "dist/program.js");
  const source = fs.readFileSync(program, "latin1");
  fs.writeFileSync(program, source.replaceAll("Usage:", "Other:"));
  expect(changed.help()).toMatch(/^Other:/);

  fs.cpSync(changed.cache, clean.cache);
  expect(clean.help()).toMatch(/^Usage:/);
});

it("runs where no cache can be written", () => {
  const { project, help } = installed();
  fs.writeFileSync(join(project, ".cache"), "A file is in the way.");
  expect(help()).toMatch(/^Usage:/);
});
