import type { Extent } from "../scan/regions.js";
import type { Scan } from "../scan/scan.js";
import { isOneSlipFrom } from "../slips.js";
import { byWord, type Invocation, wordSet } from "./invocation.js";

/** The ecosystem, the words before the packages, and whether only the first operand is one. */
type Installer = [ecosystem: string, lead: RegExp, single?: boolean];

const INSTALLERS = byWord<Installer[]>({
  "pip pip3": [["pypi", /^install /]],
  "python python3": [["pypi", /^-m pip install /]],
  uv: [["pypi", /^(?:pip install|add|tool install) /]],
  "poetry pdm": [["pypi", /^add /]],
  pipx: [["pypi", /^(?:install|run) /, true]],
  uvx: [["pypi", /^/, true]],
  "npm pnpm yarn bun": [
    ["npm", /^(?:global )?(?:install|i|add) /],
    ["npm", /^dlx /, true],
  ],
  "npx bunx": [["npm", /^/, true]],
  "conda mamba micromamba": [["conda", /^install /]],
  "apt apt-get": [["apt", /^(?:-\S+ ){0,3}install /]],
  "dnf yum": [["rpm", /^(?:-\S+ ){0,3}install /]],
  apk: [["apk", /^add /]],
  brew: [["brew", /^install /]],
  cargo: [["cargo", /^(?:install|add) /]],
  gem: [["gem", /^install /]],
  go: [["go", /^(?:install|get) /]],
  "winget choco": [["windows", /^install /]],
});

export const INSTALLER_PROGRAMS = [...INSTALLERS.keys()];

const TAKES_VALUE =
  /^(?:-[rcfint]|--(?:requirement|constraint|(?:extra-)?index(?:-url)?|find-links|target|prefix|registry|python|name|channel|version|features|filter|group|source))$/;
const NAME =
  /^(@[\w.-]{1,99}\/[\w.-]{1,99}|[a-z\d][\w.+-]{0,99}(?:\/[\w.-]{1,99}){0,6})(?:\[[\w,-]{0,99}\])?(?:$|\s?[@=<>~!;])/i;
const PINNED = /(?:==|.@v?)\d[\w.+-]*$/;
/** What names one release. To npm and cargo `@1.2` is a range, and to conda `=1.2` is. */
const EXACT = byWord({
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
  for (const [ecosystem, lead, single] of INSTALLERS.get(program) ?? []) {
    const found = lead.exec(words.slice(0, 6).join(" "))?.[0];
    if (found === undefined) continue;
    for (let index = found.split(" ").length - 1; index < words.length; index++) {
      const word = words[index] as string;
      if (PROSE.has(word)) break;
      if (word.startsWith("-") || TAKES_VALUE.test(words[index - 1] ?? "")) continue;
      recordPackage(scan, extent, ecosystem, word);
      if (single) break;
    }
  }
}

export function recordPackage(
  scan: Scan,
  extent: Extent,
  ecosystem: string,
  specifier: string,
): void {
  const url = /(?:git\+\w+|https?):\/\/[^\s#]{1,300}|^github:\S{1,200}/.exec(specifier)?.[0];
  if (url) {
    scan.can("package", `${ecosystem}:${url}`, extent.from);
    scan.flag("package-from-url", extent);
    return;
  }
  const written = NAME.exec(specifier)?.[1]?.toLowerCase().replace(/\.$/, "");
  if (!written || /\.(?:txt|whl|tgz|gz|deb|rpm)$/.test(written)) return;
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
