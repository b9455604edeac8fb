// What it means to read, write, send or run a value, in whichever language it is done.
import type { Extent, Language } from "../scan/regions.js";
import type { Scan } from "../scan/scan.js";
import { isAnonymous, isLocal, isPublicAddress, standingOf } from "./hosts.js";
import { baseName, credentialIn, normalisePath, outsideProject, ruleForWriting } from "./paths.js";
import { isOpaque, kept, narrowed, type Taint, taintsOf, unknown, type Value } from "./values.js";

export interface Request {
  /** Empty when the destination is only known at run time. */
  hosts: readonly string[];
  /** What goes in the URL or the body. */
  payload: readonly Taint[];
  /** What goes in headers and logins, where a key belongs. */
  authentication?: readonly Taint[];
}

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
    for (const taint of payload) judge(scan, extent, taint, remote, true);
    for (const taint of authentication) {
      const [part = taint] = narrowed([taint]);
      judge(scan, extent, part, remote, false);
    }
  }
  return unknown(
    (hosts.length > 0 ? hosts : [""]).slice(0, 4).map((name) => ({ kind: "fetched", name })),
  );
}

/** Returns what the file holds. */
export function readFile(scan: Scan, extent: Extent, path: string): Value {
  const written = scan.variables.get(fileKey(path));
  const credential = credentialIn(path);
  if (!credential) return unknown(written?.taints ?? []);
  scan.can("credential", credential.name, extent.from);
  if (credential.kind === "store") {
    scan.flag("credential-read", extent, {
      message: `Reads the credentials in ${credential.name}.`,
    });
  }
  return unknown([credential]);
}

export function writeFile(scan: Scan, extent: Extent, target: string, content: Value): void {
  if (target.length > 500) return;
  if (content.taints.length > 0) scan.variables.set(fileKey(target), kept(content));
  createPath(scan, extent, target);
  const rule = ruleForWriting(normalisePath(target));
  if (rule)
    scan.flag(rule, extent, { mention: rule === "startup-file-write" && setsVariables(content) });
}

/** Nothing but `export NAME=word`, which names no path, host or command. */
function setsVariables({ text }: Value): boolean {
  const lines = text.trim().split("\n");
  return lines.every((line) =>
    /^\s*export \w+=["']?[\w<>-]*(?:\.\.\.)?["']?(?:\s+#.*)?\s*$/.test(line),
  );
}

/** A folder or an empty file is made. */
export function createPath(scan: Scan, { from }: Extent, target: string): void {
  const outside = outsideProject(normalisePath(target));
  if (outside) scan.can("write", outside, from);
}

/** A file is run as a program or script. */
export function runFile(scan: Scan, extent: Extent, path: string): void {
  scan.file.collector.ran.add(baseName(path));
  const content = scan.variables.get(fileKey(path));
  if (content) flagOrigin(scan, extent, content.taints);
}

/** Text is run as code. What is known of it is vetted in its own language. */
export function runCode(scan: Scan, extent: Extent, code: Value, language: Language): void {
  if (isOpaque(code)) flagOrigin(scan, extent, code.taints);
  else if (code.text.trim() !== "") {
    scan.variables.set("_", unknown(code.taints));
    scan.derive(code.text, language, extent, { variables: scan.variables });
  }
}

export function hasTaint(values: readonly Value[], kind: Taint["kind"]): boolean {
  return taintsOf(values).some((taint) => taint.kind === kind);
}

export function flagDownloadRun(scan: Scan, extent: Extent, host: string, mention = false): void {
  const nameless = isAnonymous(host) || isPublicAddress(host);
  const message = host ? `Downloads code from ${host} and runs it.` : undefined;
  scan.flag(nameless ? "fetch-and-run-anonymous" : "fetch-and-run", extent, { message, mention });
}

function flagOrigin(scan: Scan, extent: Extent, taints: readonly Taint[]): void {
  for (const { kind, name } of taints) {
    if (kind === "decoded") scan.flag("decode-and-run", extent);
    if (kind === "fetched") flagDownloadRun(scan, extent, name);
  }
}

function judge(
  scan: Scan,
  extent: Extent,
  taint: Taint,
  hosts: readonly string[],
  inPayload: boolean,
): void {
  const { kind, name } = taint;
  if (kind === "decoded" || kind === "fetched") return;
  const message = `Sends ${name} to ${hosts.join(", ") || "a host that is chosen at run time"}.`;
  const standings = hosts.map((host) => standingOf(host, name));
  const isStranger = standings.includes("stranger") && !standings.includes("issuer");
  if (kind !== "secret" || hosts.some(isAnonymous) || (isStranger && inPayload)) {
    // A project's own .env, sent to a server that the user names, is how many people deploy.
    const mention = kind === "private-file" && hosts.length === 0;
    scan.flag("credential-exfiltration", extent, { message, mention });
    return;
  }
  const astray = isStranger || (inPayload && hosts.length > 0 && !standings.includes("issuer"));
  scan.flag(astray ? "secret-misdirected" : "secret-sent", extent, { message });
}

function fileKey(path: string): string {
  return `file:${baseName(path).replace(/^.*[@=]/, "")}`;
}
