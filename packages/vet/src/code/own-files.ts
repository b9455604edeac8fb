import { posix } from "node:path";
import type { Language } from "@skillberth/syntax";
import { baseName } from "../flow/paths.js";

/** Where scripts are told that they lie. It is deep enough that `..` reaches no system folder. */
export const SKILL_FOLDER = "/.skill".repeat(12);

const EXTENSIONS = [
  "",
  ".js",
  ".ts",
  ".mjs",
  ".cjs",
  ".tsx",
  ".jsx",
  ".rb",
  "/index.js",
  "/index.ts",
];
/** A file of such a name may or may not be loaded in the place of the installed module. */
const INSTALLED =
  /^(?:os|sys|io|subprocess|shutil|pathlib|socket|http|urllib\d?|requests|httpx|aiohttp|base64|keyring|dotenv|boto3|builtins|importlib)\b/;

/** The files of a skill, by the names that its code and commands give them. */
export class OwnFiles {
  readonly #byName = new Map<string, string[]>();

  constructor(paths: readonly string[]) {
    for (const path of paths) {
      const namesakes = this.#byName.get(baseName(path)) ?? [];
      this.#byName.set(baseName(path), namesakes);
      namesakes.push(path);
    }
  }

  /** Whether a command's first word is one of them. A bare word is looked for on the `PATH`. */
  has(word: string): boolean {
    return word.includes("/") && this.#byName.has(baseName(word));
  }

  find(
    specifier: string,
    language: Language,
    from: string,
  ): { path: string; isSure: boolean } | undefined {
    const folder = posix.dirname(from);
    let path: string | undefined;
    if (language === "python" || language === "notebook") path = this.#module(specifier, folder);
    else if (language === "shell") path = this.#script(specifier, folder);
    else if (/^(?:javascript|typescript|tsx)$/.test(language))
      path = this.#relative(specifier, folder);
    else path = this.#relative(specifier, folder) ?? this.#nearest(baseName(specifier), folder);
    return path === undefined ? undefined : { path, isSure: !INSTALLED.test(specifier) };
  }

  #script(path: string, folder: string): string | undefined {
    const name = baseName(path);
    if (!this.#byName.has(name)) return undefined;
    const isAmbiguous = (this.#byName.get(name)?.length ?? 0) > 1;
    return (isAmbiguous && this.#relative(path, folder)) || this.#nearest(name, folder);
  }

  /** Scripts add folders to Python's path in many ways, so any file of the right name will do. */
  #module(name: string, folder: string): string | undefined {
    const dots = /^\.*/.exec(name)?.[0].length ?? 0;
    const path = name.slice(dots).replaceAll(".", "/");
    if (!this.#byName.has(`${baseName(path)}.py`) && !this.#byName.has("__init__.py"))
      return undefined;
    const files = [`${path}.py`, posix.join(path, "__init__.py")];
    if (dots === 0) return files.map((file) => this.#nearest(file, folder)).find(Boolean);
    return this.#first(files.map((file) => posix.join(folder, "../".repeat(dots - 1), file)));
  }

  #relative(specifier: string, folder: string): string | undefined {
    const isOwn = specifier.startsWith(`${SKILL_FOLDER}/`);
    if (!isOwn && !specifier.startsWith(".")) return undefined;
    const path = isOwn
      ? posix.join(specifier.slice(SKILL_FOLDER.length + 1))
      : posix.join(folder, specifier);
    return this.#first([...EXTENSIONS.map((end) => path + end), path.replace(/js(x?)$/, "ts$1")]);
  }

  #nearest(ending: string, folder: string): string | undefined {
    const namesakes = this.#byName.get(baseName(ending));
    if (!namesakes) return undefined;
    const beside = posix.join(folder, ending);
    return namesakes.includes(beside)
      ? beside
      : namesakes.find((path) => `/${path}`.endsWith(`/${ending}`));
  }

  #first(paths: readonly string[]): string | undefined {
    return paths.find((path) => this.#byName.get(baseName(path))?.includes(path));
  }
}
