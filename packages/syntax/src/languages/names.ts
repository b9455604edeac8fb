/** The languages that have a parser. */
export type Language =
  | "shell"
  | "python"
  | "javascript"
  | "typescript"
  | "tsx"
  | "powershell"
  | "go"
  | "make"
  | "notebook"
  | "package-scripts";

interface Naming {
  /** As people write it. */
  title: string;
  /** Extensions, and what follows a fence. */
  names: string;
  /** What a `#!` line may run. */
  interpreters?: RegExp;
  /** Names of files that say their language without an extension. */
  files?: RegExp;
  /** The language of the code that it holds. */
  holds?: Language;
}

const LANGUAGES: Record<Language, Naming> = {
  shell: {
    title: "shell",
    names: "sh bash zsh ksh dash shell command bats",
    interpreters: /\b(?:ba|z|k|da)?sh\b/,
  },
  python: {
    title: "Python",
    names: "py pyw pyi python python3 py3",
    interpreters: /\b(?:python|uv\b)/,
  },
  typescript: {
    title: "TypeScript",
    names: "ts mts cts typescript",
    interpreters: /\b(?:deno|bun|tsx|ts-node)\b/,
  },
  tsx: { title: "TypeScript", names: "tsx" },
  javascript: {
    title: "JavaScript",
    names: "js mjs cjs jsx javascript node",
    interpreters: /\bnode/,
  },
  powershell: {
    title: "PowerShell",
    names: "ps1 psm1 powershell pwsh posh",
    interpreters: /\b(?:pwsh|powershell)\b/,
  },
  go: { title: "Go", names: "go golang" },
  make: {
    title: "Make",
    names: "mk mak make makefile",
    interpreters: /\bmake\b/,
    files: /^(?:gnu)?makefile$/i,
    holds: "shell",
  },
  notebook: { title: "notebook cells", names: "ipynb", holds: "python" },
  "package-scripts": { title: "npm scripts", names: "", files: /^package\.json$/i, holds: "shell" },
};

const ENTRIES = Object.entries(LANGUAGES) as [Language, Naming][];
const BY_NAME = new Map(
  ENTRIES.flatMap(([language, { names }]) =>
    (names.match(/\S+/g) ?? []).map((name) => [name, language]),
  ),
);

/** By an extension, or the word after a fence. */
export function languageNamed(name: string): Language | undefined {
  return BY_NAME.get(name.toLowerCase());
}

export function languageOfFile(path: string): Language | undefined {
  const name = path.slice(path.lastIndexOf("/") + 1);
  const named = ENTRIES.find(([, { files }]) => files?.test(name))?.[0];
  return named ?? languageNamed(/.\.(\w+)$/.exec(name)?.[1] ?? "");
}

export function languageOfShebang(text: string): Language | undefined {
  const line = /^#!.{0,100}/.exec(text)?.[0] ?? "";
  return line ? ENTRIES.find(([, { interpreters }]) => interpreters?.test(line))?.[0] : undefined;
}

export function isLanguage(name: string): name is Language {
  return Object.hasOwn(LANGUAGES, name);
}

/** The language in which code imports and evaluates: a notebook's is Python. */
export function spokenIn(language: Language): Language {
  return LANGUAGES[language].holds ?? language;
}

export function titleOf(language: Language): string {
  return LANGUAGES[language].title;
}
