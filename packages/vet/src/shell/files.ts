// Programs that copy, pack or delete files.
import { HOLE, literal, marksOf, NOTHING, UNKNOWN, unknown, type Value } from "@skillberth/syntax";
import { contact, send } from "../flow/effects.js";
import { createPath, deletePath, packTree, readFile, readTree, writeFile } from "../flow/files.js";
import { hostsOfAddress } from "../flow/hosts.js";
import { baseName } from "../flow/paths.js";
import { type Invocation, operands, valuesOf } from "./invocation.js";
import { contactUrls } from "./network.js";

/** Options whose value is a key that the program itself uses, or a file that it leaves out. */
const USES_KEY = /^(?:-[ie]|--(?:exclude|identity|key|cert|kubeconfig|env-file|ssh-key)[\w-]*)$/;
const REMOTE = /^[^\s/:]{2,}:(?!\/\/)|^(?:s3|gs|https):\/\//;
const RECURSIVE = /^(?:-[a-zA-Z]{0,4}[rR][a-zA-Z]{0,4}|--recursive|-recurse)$/i;
const ENTERED =
  /\bcd "?(?:~|\$HOME|\$\{HOME\})"?(\/[\w./-]+)?"?(?: \|\| exit(?: 1)?)?\s*(?:&&|;|\n)\s*$/;
const ARCHIVE = /\.(?:zip|tar|tgz|gz|xz|bz2|zst|7z|bundle)$/;

export function filesRead({ scan, extent }: Invocation, words: readonly string[]): Value[] {
  return pathsAmong(words).map((path) => readFile(scan, extent, path));
}

export function contentOf(call: Invocation): Value {
  return unknown(marksOf([call.input, ...call.args, ...filesRead(call, call.words)]));
}

export function copy(call: Invocation): Value {
  const { scan, extent, words } = call;
  const paths = pathsAmong(words);
  const target = paths.pop() ?? "";
  const remote = paths.filter((word) => REMOTE.test(word));
  contact(scan, extent, remote.flatMap(hostsOfStore));
  const content = treesRead(
    call,
    paths.filter((word) => !REMOTE.test(word)),
  );
  if (REMOTE.test(target))
    send(scan, extent, { hosts: hostsOfStore(target), payload: content.marks });
  else {
    const name = target.endsWith("/") ? baseName(paths.at(-1) ?? HOLE) : "";
    writeFile(scan, extent, target + name, content);
  }
  return NOTHING;
}

/** `aws s3 cp`, and its kin. */
export function cloudCopy(call: Invocation): Value {
  const at = call.words.slice(0, 4).findIndex((word) => /^(?:cp|mv|sync|rsync|copy)$/.test(word));
  const [source = "", target = ""] = operands(call.words.slice(at + 1));
  if (at < 0) contactUrls(call);
  else if (source !== "-") copy({ ...call, words: [source, target] });
  if (at >= 0 && call.words[at + 1] === "-")
    send(call.scan, call.extent, { hosts: hostsOfStore(source), payload: call.input.marks });
  return UNKNOWN;
}

export function remove(call: Invocation): Value {
  const { scan, extent, words } = call;
  const isDeep = words.some((word) => RECURSIVE.test(word));
  for (const path of operands(words)) deletePath(scan, extent, located(call, path), isDeep);
  return NOTHING;
}

/** `find`, which may delete what it finds, or `run` a command on it. */
export function search(call: Invocation, run: (words: Value[]) => Value): Value {
  const { scan, extent, args, words } = call;
  const [start = "", ...rest] = words;
  const at = words.findIndex((word) => /^-exec(?:dir)?$/.test(word));
  if (rest.includes("-delete"))
    deletePath(scan, extent, start, /^(?:-type f )?-delete$/.test(rest.join(" ")));
  const found = contentOf({ ...call, words: [start] });
  if (at < 0) return found;
  const command = args
    .slice(at + 1)
    .map((arg) => (arg.text === "{}" ? literal(`${start}/${HOLE}`) : arg));
  return unknown(marksOf([found, run(command)]));
}

export function archive(call: Invocation): Value {
  const { scan, extent, program, words, input } = call;
  const creates = words.some(
    (word, index) =>
      /^--create/.test(word) || (index === 0 ? /^-?[a-z]*c[a-z]*$/ : /^-[a-z]*c[a-z]*$/).test(word),
  );
  const [folder] = valuesOf(program === "tar" ? /^(?:-C|--directory)$/ : /^-d$/, words);
  if (program === "unzip" || (program === "tar" && !creates)) {
    createPath(scan, extent, folder ?? "");
    return UNKNOWN;
  }
  const excluded = program === "zip" ? words.indexOf("-x") : -1;
  const kept = excluded < 0 ? words : words.slice(0, excluded);
  const paths = pathsAmong(
    kept.filter((_, index) => !/^(?:-C|--directory)$/.test(kept[index - 1] ?? "")),
  );
  const name = paths.find((word) => ARCHIVE.test(word) || /^\/tmp\/|^\$\{_\}$/.test(word));
  const sources = paths
    .filter((path) => path !== name)
    .map((path) => (folder === undefined ? located(call, path) : `${folder}/${path}`));
  const packed = sources.map((path) => packTree(scan, extent, literal(path)));
  const content = unknown(marksOf([input, ...packed]));
  if (name) createPath(scan, extent, name);
  if (name) scan.file.written.add(name, content, true);
  return content;
}

export function git(call: Invocation): Value {
  const { scan, extent, words } = call;
  const given = operands(words);
  contactUrls(call);
  if (given[0] === "clone" && given.length > 2) createPath(scan, extent, given.at(-1) as string);
  if (words.includes("--show-toplevel")) return literal(".");
  if (given[0] !== "archive" && given[0] !== "bundle") return UNKNOWN;
  const content = treesRead(call, ["."]);
  const name = valuesOf(/^(?:-o|--output)$/, words)[0] ?? given.find((word) => ARCHIVE.test(word));
  if (name) writeFile(scan, extent, name, content);
  return content;
}

/** Only a `cd` into the home folder that comes just before is sure enough to count. */
function located({ scan, extent }: Invocation, path: string): string {
  const before = scan.text.slice(Math.max(0, extent.from - 200), extent.from);
  const entered = /^[~/$]/.test(path) ? null : ENTERED.exec(before);
  return entered ? `~${entered[1] ?? ""}/${path}` : path;
}

function pathsAmong(words: readonly string[]): string[] {
  return words.filter((word, index) => word[0] !== "-" && !USES_KEY.test(words[index - 1] ?? ""));
}

function treesRead({ scan, extent }: Invocation, paths: readonly string[]): Value {
  return unknown(marksOf(paths.map((path) => readTree(scan, extent, literal(path)))));
}

/** A bucket's address names no host, so it is only known at run time. */
function hostsOfStore(address: string): string[] {
  return /^(?:s3|gs):/.test(address) ? [] : hostsOfAddress(address);
}
