import { readdirSync, readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { dirname, join } from "node:path";
import { contains } from "@skillberth/workspace";
import { describe, expect, test } from "vitest";
import { REPOSITORY } from "./support/sandbox.js";

const ORDER =
  `syntax schema workspace bundle discover scaffold export versions vet trust standing guard
registry review install library forge mcp board skillberth create-skillberth`.split(/\s+/);

describe.each(readdirSync(join(REPOSITORY, "packages")))("%s", (name) => {
  const folder = join(REPOSITORY, "packages", name);
  const manifest = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const isProgram = name.includes("skillberth");
  const sources = readdirSync(join(folder, "src"), { recursive: true, encoding: "utf8" })
    .filter((file) => /\.tsx?$/.test(file))
    .map((file) => ({
      path: join(folder, "src", file),
      text: readFileSync(join(folder, "src", file), "utf8"),
    }));
  const imports = sources.flatMap(({ path, text }) =>
    [...text.matchAll(/(?:^(?:import|export|\})[^"\n]* from |\bimport\(\s*)"([^"]+)"/gm)].map(
      ([, specifier]) => ({ path, specifier }),
    ),
  );
  const packages = new Set(
    imports
      .filter(({ specifier }) => !specifier.startsWith(".") && !isBuiltin(specifier))
      .map(({ specifier }) => /^(@[^/]+\/)?[^/]+/.exec(specifier)[0]),
  );

  test("imports only the packages above it, and only by name", () => {
    expect(ORDER).toContain(name);
    const allowed = ORDER.slice(0, ORDER.indexOf(name)).map((above) => `@skillberth/${above}`);
    expect(
      [...packages].filter((used) => used.includes("skillberth") && !allowed.includes(used)),
    ).toEqual([]);
    const escaping = imports.filter(
      ({ path, specifier }) =>
        specifier.startsWith(".") && !contains(folder, join(dirname(path), specifier)),
    );
    expect(escaping).toEqual([]);
  });

  test("declares what it imports, and no sibling that it does not", () => {
    // A program is bundled, so what it imports is needed only to build it.
    const declared = Object.keys({
      ...manifest.dependencies,
      ...(isProgram ? manifest.devDependencies : {}),
    });
    expect([...packages].filter((used) => !declared.includes(used))).toEqual([]);
    expect(
      declared.filter((sibling) => sibling.startsWith("@skillberth/") && !packages.has(sibling)),
    ).toEqual([]);
  });

  if (isProgram) return;
  test("never prints, exits, tunes V8 or looks around for itself", () => {
    const forbidden =
      /(?<!`)\bprocess\.(exit|cwd|env|stdout|stderr)\b|\bhomedir\(|setFlagsFromString/;
    const code = (text: string) => text.replace(/^\s*(\/\/|\/?\*).*$|"(?:[^"\\\n]|\\.)*"/gm, "");
    expect(
      sources.filter(({ text }) => forbidden.test(code(text))).map(({ path }) => path),
    ).toEqual([]);
  });
});
