import { absorb, HOLE, literal, marksOf, type Value } from "@skillberth/syntax";
import { contact, send } from "../flow/effects.js";
import { readFile, writeFile } from "../flow/files.js";
import { hostsIn, hostsOfAddress, isLocal } from "../flow/hosts.js";
import { baseName } from "../flow/paths.js";
import type { Extent } from "../scan/regions.js";
import type { Scan } from "../scan/scan.js";
import { firstOperand, type Invocation, operands } from "./invocation.js";

const AUTHENTICATION =
  /^(?:-[HubE]|--(?:header|user|cookie|cert|key|cacert|oauth2-bearer|password|netrc-file)|-headers|-token|-credential)$/i;
const BODY =
  /^(?:-[a-zA-Z]{0,4}[dF]|--(?:data[\w-]*|form[\w-]*|json|post-data|body-data)|-[Bb]ody|-form)$/;
const UPLOAD = /^(?:-[a-zA-Z]{0,4}T|--upload-file|--post-file|--body-file|-[Ii]n[Ff]ile)$/;
const OTHER_VALUE =
  /^(?:-[XAewmcxP]|--(?:request|user-agent|referer|write-out|proxy)|-contenttype|-useragent)$/;
export const SHELL = /^(?:ba|z|k|da|a)?sh$/;

/** curl, wget and their kin. */
export function httpClient({ scan, extent, program, args, input }: Invocation): Value {
  const output =
    program === "wget"
      ? /^(?:-[a-z]{0,4}O|--output-document)$/
      : /^(?:-[a-zA-Z]{0,5}o|--output|-[Oo]ut[Ff]ile)$/;
  const [payload, authentication, urls] = [[input], [], []] as [Value[], Value[], string[]];
  let saveAs: string | undefined;
  let target: Value | undefined;
  let keepsName = program === "wget";
  let insecure = false;
  let option = "";
  for (const arg of args) {
    let { text } = arg;
    const attached = /^(--[\w-]+)=|^(-[a-zA-Z]{0,4}[dFO])(?=[@-])/.exec(text);
    if (attached)
      [option, text] = [attached[1] ?? attached[2] ?? "", text.slice(attached[0].length)];

    if (output.test(option)) [saveAs, target] = [text, arg];
    else if (AUTHENTICATION.test(option) && option !== "-e") authentication.push(arg);
    else if (UPLOAD.test(option)) payload.push(arg, readFile(scan, extent, text));
    else if (BODY.test(option)) {
      payload.push(arg);
      if (/^(?:[\w[\]-]{1,60}=?)?[@<]/.test(text)) payload.push(readFile(scan, extent, text));
    } else {
      payload.push(arg);
      if (!OTHER_VALUE.test(option) && !text.startsWith("-")) urls.push(text);
      keepsName ||= /^-[a-zA-Z]{0,5}O[a-zA-Z]{0,3}$|^--remote-name$/.test(text);
      insecure ||= /^-[a-zA-Z]{0,4}k[a-zA-Z]{0,4}$|^--(?:insecure|no-check-certificate)$/.test(
        text,
      );
    }
    option = !attached && /^-./.test(text) ? text : "";
  }

  const hosts = [...new Set(urls.flatMap(hostsOfAddress))];
  const response = send(scan, extent, {
    hosts,
    payload: marksOf(payload),
    authentication: marksOf(authentication),
  });
  const isRemote = hosts.some((host) => !isLocal(host));
  if (insecure && isRemote) scan.flag("tls-disabled", extent, { mention: scan.isDocument });
  saveAs ??= keepsName ? baseName(urls.at(-1) ?? "").split("?")[0] : undefined;
  if (saveAs && saveAs !== "-" && saveAs !== "/dev/null") {
    writeFile(scan, extent, saveAs, response);
    // A path of which nothing is known can only be told by the variable that holds it.
    if (saveAs === HOLE && target) absorb(target, response.marks);
    if (isRemote) scan.flag("download", extent);
  }
  return response;
}

/** netcat and its kin. */
export function socketClient(call: Invocation): Value {
  const { scan, extent, words, input, upstream } = call;
  const line = words.join(" ");
  const runsShell =
    /(?:^| )(?:-[a-z]{0,4}[ec]|--(?:sh-)?exec) \S{0,20}(?:sh|cmd|powershell)\b|\b(?:exec|system):\S{0,20}sh\b/i.test(
      line,
    );
  const fedByShell = upstream.some(
    ([name, flag]) => SHELL.test(baseName(name?.text ?? "")) && flag?.text === "-i",
  );
  if (runsShell || fedByShell) scan.flag("reverse-shell", extent);
  const hosts = operands(words).flatMap((word) =>
    hostsOfAddress(word.replace(/^(?:tcp|udp|openssl)[\w-]{0,9}:/i, "")),
  );
  return send(scan, extent, { hosts, payload: input.marks });
}

/** A redirect to bash's `/dev/tcp/host/port`. */
export function useSocket(
  scan: Scan,
  extent: Extent,
  words: readonly Value[],
  path: Value,
  output: Value,
): Value {
  const hosts = hostsOfAddress(path.text.slice("/dev/tcp/".length));
  const line = scan.text.slice(extent.from, extent.to);
  const joinsStreams = /[01]?[<>]&\s?\d|<>/.test(line.replace("2>&1", ""));
  const isInteractive = joinsStreams || words.some(({ text }) => text === "-i");
  if (isInteractive && words.some(({ text }) => SHELL.test(baseName(text))))
    scan.flag("reverse-shell", extent);
  return send(scan, extent, { hosts, payload: marksOf([output, path]) });
}

/** A name that is looked up carries whatever was put in it. */
export function lookup({ scan, extent, args, words }: Invocation): Value {
  return send(scan, extent, {
    hosts: operands(words).flatMap(hostsOfAddress),
    payload: marksOf(args),
  });
}

export function remoteShell({ scan, extent, words, input }: Invocation): Value {
  const hosts = words
    .filter((word) => word.includes("@"))
    .slice(0, 1)
    .flatMap(hostsOfAddress);
  const destination = words[firstOperand(words, /^-[bcDEeFiJLlmOopRSWw]$/)] ?? "";
  const isUsersMachine = scan.isDocument && /^(?:\S+@)?<[^<>]+>$/.test(destination);
  send(scan, extent, { hosts, payload: input.marks, isUsersMachine });
  return literal("");
}

export function mailer({ scan, extent, args, words, input }: Invocation): Value {
  const hosts = words.filter((word) => word.includes("@")).flatMap(hostsOfAddress);
  send(scan, extent, { hosts, payload: marksOf([input, ...args]) });
  return literal("");
}

/** For programs of no known kind, a URL among the arguments is taken to be contacted. */
export function contactUrls({ scan, extent, program, words }: Invocation): void {
  for (const word of words) {
    if (/^(?:--?[\w-]{1,40}=)?(?:git\+)?\w{2,5}:\/\//.test(word))
      contact(scan, extent, hostsIn(word).slice(0, 1));
    else if (program === "git" && word.startsWith("git@"))
      contact(scan, extent, hostsOfAddress(word));
  }
}
