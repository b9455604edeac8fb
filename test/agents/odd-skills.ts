// Skills that are written or placed in ways on which agents might differ.
import type { FileSpec } from "../support/sandbox.js";

type Files = Record<string, FileSpec>;

const header = (...lines: string[]) => `---\n${lines.join("\n")}\n---\nBody of NAME.\n`;
const NAME = "name: NAME";
const DESCRIPTION = "description: Does NAME.";
const PLAIN = header(NAME, DESCRIPTION);
const named = (name: string) => header(`name: ${name}`, DESCRIPTION);
const described = (text: string) => header(NAME, `description: ${text}`);
const also = (...lines: string[]) => header(NAME, DESCRIPTION, ...lines);
const saved = (encoding: BufferEncoding, text: string) => (name: string) =>
  Buffer.from(text.replaceAll("NAME", name), encoding);

/** A SKILL.md by the name of its folder, for which NAME stands. */
export const ODD_HEADERS: Record<string, string | ((name: string) => Buffer)> = {
  plain: PLAIN,

  crlf: PLAIN.replaceAll("\n", "\r\n"),
  "cr-only": PLAIN.replaceAll("\n", "\r"),
  bom: `\uFEFF${PLAIN}`,
  "utf-16": saved("utf16le", `\uFEFF${PLAIN}`),
  "latin-1-header": saved("latin1", described("Does café NAME.")),
  "latin-1-body": saved("latin1", `${PLAIN}Café.\n`),
  "latin-1-late": saved("latin1", `${PLAIN}${"Text.\n".repeat(15_000)}Café.\n`),
  "control-character": described("Does \u0007 NAME."),

  "empty-file": "",
  "no-header": "# Title of NAME\n\nBody.\n",
  "empty-header": "---\n---\nBody of NAME.\n",
  "no-body": `---\n${NAME}\n${DESCRIPTION}\n---`,
  unclosed: `---\n${NAME}\n${DESCRIPTION}\n\nBody of NAME.\n`,
  "blank-first": `\n${PLAIN}`,
  "comment-first": `<!-- Note -->\n${PLAIN}`,
  "indented-open": ` ${PLAIN}`,
  "spaced-open": PLAIN.replace("---\n", "--- \n"),
  "spaced-close": PLAIN.replace("\n---\n", "\n--- \n"),
  "no-break-close": PLAIN.replace("\n---\n", "\n---\u00a0\n"),
  "indented-close": PLAIN.replace("\n---\n", "\n ---\n"),
  "long-open": `-${PLAIN}`,
  "long-close": PLAIN.replace("\n---\n", "\n-----\n"),
  "worded-close": PLAIN.replace("\n---\n", "\n--- end\n"),
  "dotted-close": PLAIN.replace("\n---\n", "\n...\n"),
  "language-open": PLAIN.replace("---\n", "---yaml\n"),
  "dashes-in-value": described("Does NAME --- and more."),
  "dashes-in-quotes": described('"Does NAME --- and more."'),
  "dashes-in-block": described("|\n  Does NAME.\n  ---\n  And more."),
  "dashes-hide-switch": header(NAME, "description: NAME --- b", "disable-model-invocation: true"),
  "dashes-in-comment": header(NAME, "# --- more ---", DESCRIPTION),
  "dots-hide-tools": header(NAME, DESCRIPTION, "...", "allowed-tools: Bash"),

  "no-name": header(DESCRIPTION),
  "empty-name": named('""'),
  "null-name": named(""),
  "other-name": named("NAME-in-header"),
  "number-name": named("4711"),
  "quoted-number-name": named('"4712"'),
  "boolean-name": named("true"),
  "list-name": named("[NAME]"),
  "capital-name": named("NAME-Capital"),
  "spaced-name": named("NAME with spaces"),
  "padded-name": named('" NAME "'),
  "underscore-name": named("NAME_x"),
  "dotted-name": named("NAME.x"),
  "colon-name": named("NAME:x"),
  "slash-name": named("NAME/x"),
  "bracket-name": named("NAME (x)"),
  "ampersand-name": named("NAME & x"),
  "hyphen-first-name": named("-NAME"),
  "accent-name": named("NAME-é"),
  "cjk-name": named("表格"),
  "name-of-64": named("n".repeat(64)),
  "name-of-65": named("n".repeat(65)),

  "no-description": header(NAME),
  "empty-description": described('""'),
  "null-description": described(""),
  "blank-description": described('" "'),
  "number-description": described("4713"),
  "boolean-description": described("true"),
  "date-description": described("2026-01-02"),
  "list-description": described("[NAME, b]"),
  "map-description": described("\n  what: NAME"),
  "folded-description": described(">\n  Does\n  NAME."),
  "literal-description": described("|\n  Does\n  NAME."),
  "wrapped-description": described("Does\n  NAME."),
  "markup-description": described('Does <b> & "NAME".'),
  "description-of-1024": described("d".repeat(1024)),
  "description-of-1025": described("d".repeat(1025)),
  "wide-description": described("表".repeat(600)),
  "emoji-description": described("😀".repeat(600)),
  "capital-keys": header("Name: NAME", "Description: Does NAME."),
  "when-to-use": also("when_to_use: When NAME is wanted."),

  colon: described("Does NAME: often."),
  "colon-last": described("Does NAME:"),
  "colon-and-quotes": described("Does NAME: \"a\" and 'b'."),
  "colon-wrapped": described("Does NAME: often\n  and well."),
  "colon-on-next-line": described("Does NAME\n  and more: often."),
  "colon-in-other-key": also("license: See: the file"),
  "colon-nested": also("metadata:", "  note: See: the file"),
  "colon-with-crlf": described("Does NAME: often.").replaceAll("\n", "\r\n"),
  "colon-and-switch": header(NAME, "description: NAME: b", "disable-model-invocation: true"),
  hash: described("Does NAME #1 well."),
  "at-first": described("@NAME does it."),
  "backtick-first": described("`NAME` does it."),
  "star-first": described("*NAME* does it."),
  "bracket-first": described("[Beta] Does NAME."),
  "quote-first": described('"NAME" does it.'),
  "open-quote": described('"Does NAME.'),
  "bad-escape": described('"Does \\d NAME."'),
  "two-brackets": also("argument-hint: [file] [mode]"),
  "bracket-hint": also("argument-hint: [file]"),
  "unindented-line": described("Does\nNAME."),
  "tab-indent": also("metadata:", "\tnote: x"),
  "no-space": header("name:NAME", "description:Does NAME."),
  "twice-name": also(NAME),
  "twice-description": also("description: Does NAME again."),
  "twice-other": also("license: MIT", "license: ISC"),
  "twice-nested": also("metadata:", "  a: x", "  a: y"),
  "twice-switch": also("disable-model-invocation: true", "disable-model-invocation: false"),
  "bad-yaml-and-switch": also("disable-model-invocation: true", "not yaml"),
  anchor: header("name: &n NAME", "description: *n"),
  "merge-key": header(NAME, "base: &b", "  description: Does NAME.", "<<: *b"),
  "merged-switch": also("base: &b", "  disable-model-invocation: true", "<<: *b"),
  "unknown-tag": described("!note Does NAME."),
  "quoted-keys": header('"name": NAME', '"description": Does NAME.'),
  "indented-keys": header(`  ${NAME}`, `  ${DESCRIPTION}`),
  json: header('{"name": "NAME", "description": "Does NAME."}'),
  "list-header": header(`- ${NAME}`, `- ${DESCRIPTION}`),

  manual: also("disable-model-invocation: true"),
  "manual-quoted": also('disable-model-invocation: "true"'),
  "manual-yes": also("disable-model-invocation: yes"),
  "manual-one": also("disable-model-invocation: 1"),
  "manual-false": also("disable-model-invocation: false"),
  "manual-in-metadata": also("metadata:", '  disable-model-invocation: "true"'),
  "model-only": also("user-invocable: false"),
  "model-only-quoted": also('user-invocable: "no"'),
  paths: also('paths: "src/**"'),
  "paths-all": also('paths: "**"'),
  "paths-empty": also("paths: []"),
  "tools-text": also("allowed-tools: Read Grep"),
  "tools-list": also("allowed-tools: [Read, Grep]"),
  "tools-map": also("allowed-tools:", "  Read: true"),
  "tools-null": also("allowed-tools:"),
  "metadata-text": also("metadata: some text"),
  "metadata-list": also("metadata: [a, b]"),
  "metadata-null": also("metadata:"),
  "metadata-deep": also("metadata:", "  a:", "    b: [1, 2]"),
  "short-description-list": also("metadata:", "  short-description: [a]"),
  "license-list": also("license: [MIT]"),
};

/** Folders below a skills folder, each with a sound skill that is named for its last part. */
const ODD_PLACES = [
  "group/second-level",
  "a/b/c/d/e/sixth-level",
  "a/b/c/d/e/f/seventh-level",
  "a/b/c/d/e/f/g/h/i/j/k/twelfth-level",
  "_archive/archived",
  "node_modules/dependency",
  "__pycache__/cached",
  "dist/built",
  ".venv/in-environment",
  ".git/in-version-control",
  ".hidden/in-dot-folder",
  ".dot-folder",
  "_underscore-folder",
  "synced",
  "host",
  "host/child",
  "host/examples/example",
  "host/node_modules/hosted-dependency",
];

const fill = (text: string, name: string) => text.replaceAll("NAME", name);
const sound = (name: string) => fill(PLAIN, name);

export function oddHeader(name: string): string | Buffer {
  const text = ODD_HEADERS[name];
  return typeof text === "string" ? fill(text, name) : text(name);
}

/** All of them in one skills folder, two levels below a project's top, as `.agents/skills` is. */
export function oddSkillsIn(root: string): Files {
  const files: Files = {};
  for (const name of Object.keys(ODD_HEADERS)) files[`${name}/SKILL.md`] = oddHeader(name);
  for (const path of ODD_PLACES) {
    files[`${path}/SKILL.md`] = sound(path.replace(/^.*\/|^[._]/, ""));
  }
  const policy = (allowed: boolean) => `policy:\n  allow_implicit_invocation: ${allowed}\n`;
  Object.assign(files, {
    "lower-case/skill.md": sound("lower-case"),
    "loose.md": sound("loose"),
    "Folder With Spaces/SKILL.md": sound("folder-with-spaces"),
    "Nameless Folder/SKILL.md": fill(header(DESCRIPTION), "nameless-folder"),
    "python-environment/SKILL.md": sound("python-environment"),
    "python-environment/pyvenv.cfg": "",
    "explicit/SKILL.md": sound("explicit"),
    "explicit/agents/openai.yaml": policy(false),
    "implicit/SKILL.md": sound("implicit"),
    "implicit/agents/openai.yaml": policy(true),
    "bad-host/SKILL.md": "No header.\n",
    "bad-host/guest/SKILL.md": sound("guest"),
    "linked-folder": { link: "../../kept/linked-folder" },
    "../../kept/linked-folder/SKILL.md": sound("linked-folder"),
    "linked-file/SKILL.md": { link: "../../../kept/linked-file.md" },
    "../../kept/linked-file.md": sound("linked-file"),
    "host/more": { link: "../../../kept/more" },
    "../../kept/more/linked-in-skill/SKILL.md": sound("linked-in-skill"),
    "link-a": { link: "../../kept/linked-twice" },
    "link-b": { link: "../../kept/linked-twice" },
    "../../kept/linked-twice/SKILL.md": sound("linked-twice"),
  });
  return Object.fromEntries(Object.entries(files).map(([path, spec]) => [`${root}/${path}`, spec]));
}
