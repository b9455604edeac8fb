import { type LanguageSupport, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { classHighlighter } from "@lezer/highlight";

const markdown = async (): Promise<LanguageSupport> => {
  const [{ markdown, markdownLanguage }, { yamlFrontmatter }] = await Promise.all([
    import("@codemirror/lang-markdown"),
    import("@codemirror/lang-yaml"),
  ]);
  return yamlFrontmatter({ content: markdown({ base: markdownLanguage }) });
};

const LANGUAGES: [RegExp, (path: string) => Promise<Extension>][] = [
  [/\.(md|markdown|mdx)$/i, markdown],
  [/\.ya?ml$/i, async () => (await import("@codemirror/lang-yaml")).yaml()],
  [/\.py$/i, async () => (await import("@codemirror/lang-python")).python()],
  [
    /\.([cm]?[jt]sx?|json)$/i,
    async (path) =>
      (await import("@codemirror/lang-javascript")).javascript({ typescript: /tsx?$/i.test(path) }),
  ],
  [
    /\.(ba|z)?sh$/i,
    async () => StreamLanguage.define((await import("@codemirror/legacy-modes/mode/shell")).shell),
  ],
];

/** Tokens get classes, and the style sheet colours them for light and dark. */
export async function languageOf(path: string): Promise<Extension> {
  const load = LANGUAGES.find(([pattern]) => pattern.test(path))?.[1];
  return load ? [await load(path), syntaxHighlighting(classHighlighter)] : [];
}
