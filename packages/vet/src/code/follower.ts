import {
  Evaluator,
  type Fact,
  type Found,
  isLanguage,
  type Listener,
  literal,
  NOTHING,
  type Scope,
  spokenIn,
  UNKNOWN,
  type Unit,
  type Value,
  type Variable,
  withMarks,
} from "@skillberth/syntax";
import { contact, readVariable } from "../flow/effects.js";
import { hostsIn, hostsOfUrl } from "../flow/hosts.js";
import { isSecretName, mark, marked } from "../flow/marks.js";
import type { Extent, Region } from "../scan/regions.js";
import type { Scan } from "../scan/scan.js";
import { hearCommand, hearRedirection } from "../shell/commands.js";
import { recordPackage } from "../shell/packages.js";
import { hearCall } from "./calls.js";
import { type OwnFiles, SKILL_FOLDER } from "./own-files.js";

/** Code, and where it stands. Its positions count from `offset` in the scan's text. */
interface Passage extends Unit {
  scan: Scan;
  offset: number;
}

/** The fields by which a client is told its server after it was made. */
const BASE_URL = /^(?:base(?:URL|Url|_url)|BaseAddress|baseaddress)$/;
const SHELL_OWN =
  /^(?:OLDPWD|IFS|RANDOM|SECONDS|LINENO|REPLY|OPT(?:ARG|IND)|E?UID|PPID|OSTYPE|PIPESTATUS|FUNCNAME|BASH\w*|ARGUMENTS)$/;

/** Follows values through the code of one skill, and turns each fact into what it means. */
export class Follower {
  readonly #evaluator: Evaluator;
  readonly #scripts = new Map<Scan, Passage | null>();

  constructor(
    readonly own: OwnFiles,
    private readonly open: (path: string) => Scan | undefined,
  ) {
    const find = (specifier: string, from: Unit): Found | undefined => this.#find(specifier, from);
    this.#evaluator = new Evaluator({ ...LISTENER, find });
  }

  /** Reads all the code of a text, once. Returns what the last of it prints. */
  follow(scan: Scan, scope?: Scope, input?: Value): Value {
    let printed = NOTHING;
    if (scan.isFollowed) return printed;
    scan.isFollowed = true;
    if (!scan.source && isLanguage(scan.language)) {
      const script = this.#scriptIn(scan);
      if (script) this.#evaluator.file(script);
      return printed;
    }
    for (const region of scan.regions) {
      const passage = passageIn(scan, region);
      if (passage)
        printed = this.#evaluator.piece(passage, scope ?? scan.scopeOf(region.language), input);
    }
    return scan.regions.every(({ language }) => isLanguage(language)) ? printed : UNKNOWN;
  }

  /** Reads one command that stands in other text. It leads into no script, as it may be a mention. */
  followCommand(scan: Scan, command: string, offset: number): void {
    const form = scan.file.parse("shell", command, { isSample: true });
    if (!form) return;
    const evaluator = new Evaluator(LISTENER);
    const passage: Passage = { language: "shell", form, location: locationOf(scan), scan, offset };
    evaluator.piece(passage, scan.scopeOf("shell"));
    evaluator.finish();
  }

  /** Reads the functions that nothing was seen to call. */
  finish(): void {
    this.#evaluator.finish();
  }

  #scriptIn(scan: Scan): Passage | null {
    if (!this.#scripts.has(scan))
      this.#scripts.set(scan, passageIn(scan, scan.regions[0] as Region));
    return this.#scripts.get(scan) ?? null;
  }

  #find(specifier: string, from: Unit): Found | undefined {
    const { scan, language } = from as Passage;
    const found = this.own.find(specifier, language, scan.file.path);
    const target = found && this.open(found.path);
    const unit = target && isLanguage(target.language) && this.#scriptIn(target);
    return unit ? { unit, isSure: found.isSure } : undefined;
  }
}

function passageIn(scan: Scan, region: Region): Passage | null {
  const { language } = region;
  const form = scan.formOf(region);
  if (!form || !isLanguage(language)) return null;
  return { language: spokenIn(language), form, location: locationOf(scan), scan, offset: 0 };
}

function locationOf({ file }: Scan): string {
  return `${SKILL_FOLDER}/${file.path}`;
}

function placeOf({ unit, from, to }: Fact): [Scan, Extent] {
  const { scan, offset } = unit as Passage;
  return [scan, { from: from + offset, to: to + offset }];
}

function isEnvironment({ unit, name }: Variable): boolean {
  if (unit.language !== "shell") return /^\w+$/.test(name);
  return /^[A-Z][A-Z\d_]+$/.test(name) && !SHELL_OWN.test(name);
}

const LISTENER: Listener = {
  call: (call) => hearCall(...placeOf(call), call),
  command(command) {
    const [scan, extent] = placeOf(command);
    scan.markCommand((command.unit as Passage).offset + (command.nodes[0]?.from ?? command.from));
    scan.markCommand(extent.from);
    return hearCommand(scan, extent, command);
  },
  redirection: (redirection) => hearRedirection(...placeOf(redirection), redirection),
  variable(variable) {
    if (variable.name === "PWD") return literal(".");
    if (!isEnvironment(variable)) return undefined;
    const value = readVariable(...placeOf(variable), variable.name);
    if (/^(?:\w*PROJECT_(?:DIR|ROOT)|GITHUB_WORKSPACE)$/.test(variable.name)) return literal(".");
    return variable.name === "TMPDIR" ? literal("/tmp") : value;
  },
  // `export API_KEY=your-key` in a document stands for the user's real one.
  setting(variable, value) {
    const { name } = variable;
    const hosts = BASE_URL.test(name) ? hostsOfUrl(value.text) : [];
    if (hosts.length > 0) return withMarks(value, marked("peer", ...hosts).marks);
    if (value.marks.length > 0 || !/^[A-Z]/.test(name) || !isSecretName(name)) return undefined;
    const [scan, { from }] = placeOf(variable);
    if (scan.isDocument && scan.before(from, 8).endsWith("export ")) scan.can("env", name, from);
    return withMarks(value, [mark("secret", name)]);
  },
  import(fact) {
    const [scan, extent] = placeOf(fact);
    if (/^dotenv\/(?:config|load)$/.test(fact.module)) scan.can("credential", ".env", extent.from);
    if (!/^(?:https?|npm):/.test(fact.module)) return;
    recordPackage(scan, extent, "npm", fact.module.replace(/^npm:/, ""));
    contact(scan, extent, hostsIn(fact.module));
  },
  limit(fact) {
    const [scan] = placeOf(fact);
    scan.file.doubt ??= "one of its functions is called in more ways than are followed";
  },
};
