// Capabilities of code, read from its literals so that most files need no parsing.
import { shellTextOf } from "../code/calls.js";
import { isCommentedOut, isParsedCode, usesNetwork } from "../code/read.js";
import { contact } from "../flow/effects.js";
import { hostsIn, hostsOfAddress } from "../flow/hosts.js";
import { baseName, credentialIn } from "../flow/paths.js";
import { HOLE } from "../flow/values.js";
import { type Detector, matching } from "../scan/triggers.js";
import { recordPackage } from "../shell/packages.js";
import { resolveEscapes } from "../shell/syntax.js";

const NAMESPACE = /(?:^|\.)(?:w3\.org|purl\.org|json-schema\.org)$|^(?:schemas?|ns)\./;
const IMPORT = /\b(?:from |import[ (])["'`]$/;
const LIST_ITEM =
  /\s{0,80}(?:f?(["'`])((?:\\.|(?!\1)[^\\\n]){0,500})\1|[\w.]{1,60}(?:\([^()\n]{0,80}\))?)\s{0,80},?\s{0,80}\[?/y;

export const LITERALS: Detector[] = [
  matching(
    "environ getenv env",
    /(?:environ(?:\.get\(|\[)|[gG]etenv\(|env\.get\(|(?<=process\.)env\[|ENV\[)\s{0,40}["'`](\w{1,99})["'`](?!\] ?=[^=])|(?:(?<=process\.)env\.|(?<=\$)env:)([A-Z_][A-Z\d_]{1,99})\b(?! ?=[^=])/,
    (scan, { from }, [, quoted, bare]) => {
      if (!scan.regionAt(from) || !isCommentedOut(scan, from))
        scan.can("env", quoted ?? bare ?? "", from);
    },
  ),
  matching(
    "process",
    /process\.env\b(?![.[])(?<=\{([^{}]{1,300})\}\s?=\s?process\.env)/,
    (scan, { from }, [, names = ""]) => {
      for (const [name] of names.matchAll(/(?<=^|,)\s*\w+/g)) scan.can("env", name.trim(), from);
    },
  ),
  matching(
    "key token secret password",
    /[A-Z]{3,8}\b(?<=(\$\{?)?\b([A-Z][A-Z\d_]{1,60}_[A-Z]{3,8}))/,
    (scan, { from }, [, dollar, name = ""]) => {
      if (scan.regionAt(from)) return;
      if (dollar || /\benv(?:ironment)?\b/i.test(scan.before(from, 120) + scan.after(from, 80)))
        scan.can("env", name, from);
    },
  ),
  matching("http https ws wss", /(?<=["'`])\w{2,5}:\/\/[^\s"'`]{3,300}/, (scan, extent, [url]) => {
    const region = scan.regionAt(extent.from);
    if (
      !region ||
      region.language === "shell" ||
      region.language === "data" ||
      isCommentedOut(scan, extent.from)
    )
      return;
    const before = scan.before(extent.from, 60);
    const isImport = region.language === "javascript" && IMPORT.test(before);
    if (isImport) recordPackage(scan, extent, "npm", url);
    const isEndpoint =
      /(?:api|endpoint|base|host|server|uri|webhook)\w{0,20}["']?\s?[:= ]\s?f?.$|(?:get|post|open|fetch|request)\w{0,20}\(f?.$/i.test(
        before,
      );
    if (!isImport && !isEndpoint && !(isParsedCode(region) && usesNetwork(scan, region))) return;
    contact(
      scan,
      extent,
      hostsIn(url.replace(/\$?\{[^}]*\}/g, () => HOLE)).filter((host) => !NAMESPACE.test(host)),
    );
  }),
  matching(
    "connect connection httpconnection httpsconnection createconnection smtp hostname",
    /\w{4,16}(?:\(\(?(?:\d{1,5}, ?)?|: ?)["']([\w.-]{4,253})["']/,
    (scan, extent, [, host = ""]) => {
      const region = scan.regionAt(extent.from);
      if (isParsedCode(region) && usesNetwork(scan, region) && !/\.(?:db|sqlite3?)$/.test(host))
        contact(scan, extent, hostsOfAddress(host));
    },
  ),
  matching(
    "open load dotenv readfile readfilesync",
    /(?:open|readFile(?:Sync)?)\(["'`]([^"'`\n]{1,200})["'`](?!, ?["'][wa])|load_dotenv\(|dotenv(?:["']\))?[./]config/,
    (scan, { from }, [, path = ".env"]) => {
      const credential = credentialIn(path);
      if (credential?.kind === "private-file" && !isCommentedOut(scan, from))
        scan.can("credential", credential.name, from);
    },
  ),
  matching(
    "subprocess spawn spawnsync execfile execfilesync cmd command args",
    /(?:subprocess\.\w{3,12}|spawn(?:Sync)?|execFile(?:Sync)?)\(\s{0,80}\[?|(?:cmd|command|args) = \[(?=\s{0,80}["'][a-z])/,
    (scan, extent) => {
      if (!isParsedCode(scan.regionAt(extent.from)) || isCommentedOut(scan, extent.from)) return;
      const words = literalsAt(scan.text, extent.to);
      if (/^[\w./-]+$/.test(words[0] ?? "")) scan.derive(shellTextOf(words), "shell", extent);
    },
  ),
  // A script's inline metadata, which `uv run` installs without asking, and pyproject.toml.
  matching(
    "dependencies",
    /(?<=(?:^|\n)(?:# )?)dependencies ?= ?\[(?:[\s#,]{0,80}(?:"[^"\n]{1,200}"|'[^'\n]{1,200}')){1,200}/,
    (scan, { from }, [list]) => {
      const isInline = scan.before(from) === "# ";
      if (!isInline && baseName(scan.file.path) !== "pyproject.toml") return;
      for (const { 0: quoted, index } of list.matchAll(/"[^"]*"|'[^']*'/g))
        recordPackage(scan, { from: from + index, to: from + index }, "pypi", quoted.slice(1, -1));
    },
  ),
];

/** The items of an argument list, as far as they are simple. */
function literalsAt(text: string, at: number): string[] {
  const words: string[] = [];
  LIST_ITEM.lastIndex = at;
  for (let item = LIST_ITEM.exec(text); item && words.length < 40; item = LIST_ITEM.exec(text)) {
    const word =
      item[2] === undefined ? HOLE : resolveEscapes(item[2]).replace(/\$?\{[^}]*\}/g, () => HOLE);
    words.push(item[0].includes("sys.executable") ? "python" : word);
  }
  return words;
}
