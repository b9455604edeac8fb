import { byName } from "@skillberth/syntax";
import type { Extent } from "../scan/regions.js";
import type { Scan } from "../scan/scan.js";
import { isOneSlipFrom } from "../slips.js";
import { firstOperand, type Invocation, valuesOf, wordSet } from "./invocation.js";

/** The ecosystem, the words before the packages, and whether only the first operand is one. */
type Installer = [ecosystem: string, lead: RegExp, single?: boolean];

const INSTALLERS = byName<Installer[]>({
  "pip pip3": [["pypi", /^(?:install|download) /]],
  "python python3 py": [["pypi", /^(?:uv )?pip install /]],
  uv: [
    ["pypi", /^(?:pip install|add) /],
    ["pypi", /^tool (?:install|run) /, true],
  ],
  "poetry pdm rye": [["pypi", /^add /]],
  pipenv: [["pypi", /^install /]],
  pipx: [["pypi", /^(?:install|run) /, true]],
  uvx: [["pypi", /^/, true]],
  "npm pnpm yarn bun": [
    ["npm", /^(?:global )?(?:install|i|add) /],
    ["npm", /^(?:dlx|x) /, true],
  ],
  "npx bunx pnpx": [["npm", /^/, true]],
  "conda mamba micromamba": [["conda", /^(?:install|create) /]],
  pixi: [["conda", /^(?:add|global install) /]],
  "apt apt-get": [["apt", /^install /]],
  "dnf yum zypper": [["rpm", /^install /]],
  pacman: [["pacman", /^/]],
  apk: [["apk", /^add /]],
  snap: [["snap", /^install /]],
  brew: [["brew", /^install /]],
  cargo: [["cargo", /^(?:install|add) /]],
  gem: [["gem", /^install /]],
  go: [["go", /^(?:install|get) /]],
  composer: [["composer", /^(?:global )?require /]],
  dotnet: [["nuget", /^(?:tool install|add (?:\S+ )?package) /, true]],
  "install-module install-psresource": [["powershell", /^/, true]],
  "winget choco scoop": [["windows", /^install /]],
});

export const INSTALLER_PROGRAMS = [...INSTALLERS.keys()];

const TAKES_VALUE =
  /^(?:-[rcintpCoF]|--(?:requirement|constraint|(?:extra-|default-)?index(?:-url|-strategy)?|find-links|target|prefix|registry|python|name|channel|version|features|filter|group|extra|optional|source|from|with|spec|package|file|(?:no|only)-binary|upgrade-strategy|config-settings|trusted-host|cache-dir|torch-backend|timeout|retries|platform|tag|branch|rev|path|workspace|omit|scope))$/;
/** Options whose value is a package. After the second kind, the operand is only a command. */
const [ADDS_PACKAGE, NAMES_PACKAGE] = [/^--with$/, /^--(?:from|spec|package)$/];
const NAME =
  /^(@[\w.-]{1,99}\/[\w.-]{1,99}|[a-z\d][\w.+-]{0,99}(?:\/[\w.-]{1,99}){0,6})(?:\[[\w,-]{0,99}\])?(?:$|\s?[@=<>~!;])/i;
const PINNED = /(?:==|.@v?)\d[\w.+-]*$/;
/** What names one release. To npm and cargo `@1.2` is a range, and to conda `=1.2` is. */
const EXACT = byName({
  "pypi conda": /^[^=<>~!;@]+(?:===?|@) ?v?(\d(?:[\w.+!-]{0,60}\w)?) ?(?:;|$)/,
  "npm cargo": /^@?[^@]+@=?v?(\d+\.\d+\.\d+(?:[-+][\w.+-]{1,60})?)$/,
  go: /^[^@]+@(v\d+\.\d+\.\d+(?:[-+][\w.+-]{1,60})?)$/,
});
const PROSE = wordSet("and or to then if for in the first with before");

/** Names long and popular enough that a near miss is more likely a trap than another package. */
const POPULAR = new Map([
  [
    "pypi",
    "requests urllib3 pandas matplotlib setuptools cryptography beautifulsoup4 pillow selenium django tensorflow scikit-learn colorama python-dateutil openai anthropic pydantic sqlalchemy playwright transformers".split(
      " ",
    ),
  ],
  [
    "npm",
    "lodash express typescript webpack commander cross-env dotenv mongoose puppeteer playwright prettier nodemon electron react-dom jquery moment".split(
      " ",
    ),
  ],
]);

export function recordPackages({ scan, extent, program, words }: Invocation): void {
  const installers = INSTALLERS.get(program);
  if (!installers || (program === "pacman" && !/^-S[yu]*$/.test(words[0] ?? ""))) return;
  const given = operandsOf(words);
  const line = `${given.slice(0, 4).join(" ")} `;
  const record = (ecosystem: string, specifiers: readonly string[]): void => {
    for (const specifier of specifiers) recordPackage(scan, extent, ecosystem, specifier);
  };
  if (program.startsWith("uv"))
    record(
      "pypi",
      valuesOf(ADDS_PACKAGE, words).flatMap((list) => list.split(/,(?![^[]*\])(?=[a-z])/)),
    );
  for (const [ecosystem, lead, single] of installers) {
    const found = lead.exec(line)?.[0];
    if (found === undefined) continue;
    const rest = given.slice(found.split(" ").length - 1);
    const named = single
      ? valuesOf(NAMES_PACKAGE, words.slice(0, words.indexOf(rest[0] ?? "")))
      : [];
    record(ecosystem, named.length > 0 ? named : rest.slice(0, single ? 1 : undefined));
  }
}

/** Up to where prose seems to go on. */
function operandsOf(words: readonly string[]): string[] {
  const given: string[] = [];
  for (let at = firstOperand(words, TAKES_VALUE); at < words.length; ) {
    if (PROSE.has(words[at] as string)) break;
    given.push(words[at] as string);
    at = firstOperand(words, TAKES_VALUE, at + 1);
  }
  return given;
}

export function recordPackage(scan: Scan, extent: Extent, ecosystem: string, given: string): void {
  const url = /(?:git\+\w+|https?):\/\/[^\s#]{1,300}|^github:\S{1,200}/.exec(given)?.[0];
  if (url) {
    scan.can("package", `${ecosystem}:${url}`, extent.from);
    scan.flag("package-from-url", extent);
    return;
  }
  const specifier = ecosystem === "conda" ? inPlainSpelling(given) : given;
  const written = NAME.exec(specifier)?.[1]?.toLowerCase().replace(/\.$/, "");
  if (!written || /^(?:x|pkg|package|package[-_]name|your[-_].*)$|-$/.test(written)) return;
  if (/\.(?:txt|whl|tgz|gz|zip|deb|rpm|ya?ml)$/.test(written)) return;
  // Where names have no slashes, one with a slash is a folder.
  if (/^(?:pypi|conda|apt)$/.test(ecosystem) && written.includes("/")) return;
  const name = ecosystem === "pypi" ? written.replace(/[_.]/g, "-") : written;
  const version = EXACT.get(ecosystem)?.exec(specifier)?.[1];
  scan.can("package", `${ecosystem}:${name}`, extent.from, version);
  const popular = POPULAR.get(ecosystem);
  if (popular && !PINNED.test(specifier)) scan.flag("unpinned-package", extent);
  const meant = popular?.find((candidate) => isOneSlipFrom(name, candidate));
  if (meant)
    scan.flag("misspelt-package", extent, {
      message: `Installs ${name}, one slip away from ${meant}.`,
    });
}

/** conda also takes `channel::name`, `name 1.2 build` and `name[version=…]`. */
function inPlainSpelling(specifier: string): string {
  return specifier
    .replace(/^[\w./-]{1,99}::/, "")
    .replace(/(?<=^[\w.-]{1,99})(?: +(?=[\d*])|\[)/, "=");
}
