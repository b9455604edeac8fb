import { posix } from "node:path";
import type { Requirements, SkillFile } from "@skillberth/bundle";
import { compareText, decodeText, isRecord } from "@skillberth/schema";
import { fencesIn } from "@skillberth/syntax";
import type { Followed } from "./follow.js";
import { distributionOf, isStandardCommand, isStandardModule } from "./known-names.js";
import { moduleNamesIn } from "./modules.js";

const INSTALL_COMMAND =
  /(?:^|`|\$ )[ \t]*(?:uv |python3? -m )?(pip3?|pipx|npm) (?:install|i) ([^\n`#&|;]+)/gm;
const PACKAGE_NAME = /^["']?((?:@[\w.-]+\/)?[a-z\d][\w.-]*)(?:[[@=<>~!;"' ]|$)/i;

/** The packages and programs that the files use and do not carry, as far as reading them tells. */
export async function findRequirements(
  followed: readonly Followed[],
  entry: SkillFile,
): Promise<Requirements> {
  const local = moduleNamesIn(followed.map((item) => item.entry.file.path));
  const found: Partial<Requirements>[] = [await namedInInstructions(decodeText(entry.bytes).text)];
  for (const {
    entry: { file },
    scan,
  } of followed) {
    const modules = scan.references.filter(
      ({ kind, path }) => kind === "module" && !path.includes("/"),
    );
    const outside = modules
      .map(({ path }) => path)
      .filter((name) => !local.has(name) && !isStandardModule(name));
    found.push(scan.uses ?? {}, { pypi: outside.map(distributionOf) }, declaredIn(file));
  }

  const all = (key: keyof Requirements, spell = (name: string): string => name): string[] =>
    [...new Set(found.flatMap((part) => part[key] ?? []).map(spell))].sort(compareText);
  return {
    npm: all("npm"),
    pypi: all("pypi", (name) => name.toLowerCase().replace(/[_.]+/g, "-")),
    programs: all("programs", (name) => (name === "python" ? "python3" : name)).filter(
      (name) => !isStandardCommand(name),
    ),
  };
}

/** What SKILL.md tells its reader to install or run. */
async function namedInInstructions(text: string): Promise<Requirements> {
  const named: Requirements = { npm: [], pypi: [], programs: [] };
  for (const [, installer, rest = ""] of text.matchAll(INSTALL_COMMAND)) {
    // An option's value is not a package.
    const words = rest
      .replace(/(?:^| )(?:-[reicf]|--[\w-]*(?:url|prefix|target|python|links|backend))\s+\S+/g, " ")
      .split(/\s+/);
    named[installer === "npm" ? "npm" : "pypi"].push(...namesAmong(words));
  }
  for (const { info, from, to } of fencesIn(text)) {
    // So long a block is a listing, and could nest deeper than the parser can follow.
    if (to - from > 4000 || !/^(?:sh|bash|shell)$/.test(info)) continue;
    const { scanCode } = await import("../scan/code.js");
    const { uses } = await scanCode("shell", text.slice(from, to).replaceAll("\r", ""));
    named.programs.push(...(uses?.programs ?? []));
  }
  return named;
}

function declaredIn({ path, bytes }: SkillFile): Partial<Requirements> {
  const name = posix.basename(path);
  if (/^requirements[\w.-]*\.txt$/.test(name))
    return { pypi: namesAmong(decodeText(bytes).text.split(/[\r\n]+/)) };
  if (name !== "package.json") return {};
  try {
    const manifest: unknown = JSON.parse(decodeText(bytes).text);
    return {
      npm:
        isRecord(manifest) && isRecord(manifest.dependencies)
          ? Object.keys(manifest.dependencies)
          : [],
    };
  } catch {
    // Such a file is a template for the skill to fill in, and says nothing of the skill's needs.
    return {};
  }
}

function namesAmong(specifiers: readonly string[]): string[] {
  return specifiers.flatMap((specifier) => PACKAGE_NAME.exec(specifier.trim())?.[1] ?? []);
}
