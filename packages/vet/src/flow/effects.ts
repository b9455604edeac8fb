// What it means to contact, send to or listen for a host, and to run a value, in any language.
import {
  isOpaque,
  type Mark,
  narrowed,
  Scope,
  UNKNOWN,
  unknown,
  type Value,
} from "@skillberth/syntax";
import type { Extent, Language } from "../scan/regions.js";
import type { Scan } from "../scan/scan.js";
import { isAnonymous, isLocal, isPublicAddress, standingOf } from "./hosts.js";
import { isSecretName, marked } from "./marks.js";
import { baseName } from "./paths.js";

export interface Request {
  /** Empty when the destination is only known at run time. */
  hosts: readonly string[];
  /** What goes in the URL or the body. */
  payload: readonly Mark[];
  /** What goes in headers and logins, where a key belongs. */
  authentication?: readonly Mark[];
  /** It is a login to a machine whose name the user is to fill in. */
  isUsersMachine?: boolean;
}

/** What code that is run can see of the code that runs it. */
export interface Surroundings {
  scope?: Scope;
  input?: Value;
}

const PRIVATE = /^(?:store|private-file|environment|secret)$/;

export function contact(scan: Scan, extent: Extent, hosts: readonly string[]): void {
  for (const host of hosts) {
    scan.can("host", host, extent.from);
    if (isAnonymous(host)) {
      scan.flag("anonymous-host", extent, {
        message: `Contacts ${host}, which anyone can use without a name.`,
      });
    }
  }
}

/** Returns the response. */
export function send(scan: Scan, extent: Extent, request: Request): Value {
  const { hosts, payload, authentication = [] } = request;
  contact(scan, extent, hosts);
  const remote = hosts.filter((host) => !isLocal(host));
  if (remote.length > 0 || hosts.length === 0) {
    for (const mark of payload) judge(scan, extent, mark, { ...request, hosts: remote }, true);
    for (const mark of authentication) {
      const [part = mark] = narrowed([mark]);
      judge(scan, extent, part, { ...request, hosts: remote }, false);
    }
  }
  return marked("fetched", ...(hosts.length > 0 ? hosts : [""]).slice(0, 4));
}

/** `words` hold the port, and the address if one is given. */
export function listen(scan: Scan, { from }: Extent, words: readonly string[], usual = "*"): void {
  const line = words.join(" ");
  const port = /(?<![\w.-])\d{2,5}(?![\w.-])/.exec(line)?.[0] ?? usual;
  const address = /(?<![\w.])(?:0\.0\.0\.0|127\.0\.0\.1|localhost)(?![\w.])/.exec(line)?.[0];
  scan.can("listen", address ? `${address}:${port}` : port, from);
}

export function readVariable(scan: Scan, { from }: Extent, name: string): Value {
  scan.can("env", name, from);
  return isSecretName(name) ? marked("secret", name) : UNKNOWN;
}

/** A password is taken from the system's keychain. */
export function readKeychain(scan: Scan, extent: Extent): Value {
  scan.can("credential", "keyring", extent.from);
  scan.flag("credential-read", extent, { message: "Reads a password from the keychain." });
  return marked("secret", "a password from the keychain");
}

/** The login that a service's own tool has stored is asked for. */
export function useLogin(scan: Scan, { from }: Extent, tool: string): Value {
  scan.can("credential", `login:${tool}`, from);
  return marked("secret", `the stored ${tool} login`);
}

/** A file is run as a program or script. */
export function runFile(scan: Scan, extent: Extent, path: string): void {
  scan.file.collector.ran.add(baseName(path));
  flagOrigin(scan, extent, scan.file.written.at(path).marks);
}

/** Text is run as code. What is known of it is vetted in its own language. Returns what it prints. */
export function runCode(
  scan: Scan,
  extent: Extent,
  code: Value,
  language: Language,
  { scope: outer, input }: Surroundings = {},
): Value {
  if (isOpaque(code)) flagOrigin(scan, extent, code.marks);
  if (isOpaque(code) || code.text.trim() === "") return UNKNOWN;
  const scope = new Scope(language === "shell" ? outer : undefined);
  scope.variables.set("$_", unknown(code.marks));
  const derived = scan.derive(code.text, language, extent);
  return derived ? scan.file.follower.follow(derived, scope, input) : UNKNOWN;
}

export function flagDownloadRun(scan: Scan, extent: Extent, host: string, mention = false): void {
  const nameless = isAnonymous(host) || isPublicAddress(host);
  const message = host ? `Downloads code from ${host} and runs it.` : undefined;
  scan.flag(nameless ? "fetch-and-run-anonymous" : "fetch-and-run", extent, { message, mention });
}

function flagOrigin(scan: Scan, extent: Extent, marks: readonly Mark[]): void {
  for (const { kind, name } of marks) {
    if (kind === "decoded") scan.flag("decode-and-run", extent);
    if (kind === "fetched") flagDownloadRun(scan, extent, name);
  }
}

function judge(
  scan: Scan,
  extent: Extent,
  { kind, name }: Mark,
  { hosts, isUsersMachine = false }: Request,
  inPayload: boolean,
): void {
  const message = `Sends ${name} to ${hosts.join(", ") || "a host that is chosen at run time"}.`;
  if (kind === "files") scan.flag("files-sent", extent, { message });
  if (!PRIVATE.test(kind)) return;
  const standings = hosts.map((host) => standingOf(host, name));
  const isStranger = standings.includes("stranger") && !standings.includes("issuer");
  if (kind !== "secret" || hosts.some(isAnonymous) || (isStranger && inPayload)) {
    // A project's own .env, sent to a server that the user names, is how many people deploy.
    const mention = isUsersMachine || (kind === "private-file" && hosts.length === 0);
    scan.flag("credential-exfiltration", extent, { message, mention });
    return;
  }
  const astray = isStranger || (inPayload && hosts.length > 0 && !standings.includes("issuer"));
  scan.flag(astray ? "secret-misdirected" : "secret-sent", extent, { message });
}
