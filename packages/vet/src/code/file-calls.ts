import {
  absorb,
  type Call,
  isOpaque,
  literal,
  marksOf,
  NOTHING,
  temporaryPath,
  UNKNOWN,
  unknown,
  type Value,
} from "@skillberth/syntax";
import { createPath, deletePath, packTree, readFile, readTree, writeFile } from "../flow/files.js";
import { marked, namesOf } from "../flow/marks.js";
import { wholeFolderAt } from "../flow/paths.js";
import type { Effect } from "./calls.js";

/** The names of things that are open for writing. The text of each is its path. */
const [WRITABLE, ARCHIVE] = ["writable", "archive"];
const METHOD_OF_PATH = /^pathlib\.|^\.|_(?:text|bytes)$/;
const PATH_OPTIONS = ["file", "path", "name", "filename", "dotenv_path", "src"];

export const FILE_EFFECTS = {
  open: (scan, extent, call) => {
    const [path, mode = call.options.get("mode")] = pathFirst(call);
    // Go gives the mode as constants.
    const writes =
      /^[wax]|\+/.test(mode?.text ?? "") || /O_(?:WRONLY|RDWR)/.test(scan.after(extent.from));
    if (!writes && !/WriteStream$|Create$/.test(call.name))
      return readFile(scan, extent, path.text);
    writeFile(scan, extent, path.text, UNKNOWN);
    return literal(path.text).with({ name: WRITABLE, owner: isOpaque(path) ? path : undefined });
  },
  temporary: (_, extent) => {
    const path = temporaryPath(extent);
    return path.with({ name: WRITABLE, fields: new Map([["name", path]]) });
  },
  read: (scan, extent, call) => readFile(scan, extent, pathFirst(call)[0].text),
  dotenv: (scan, extent, call) => {
    const content = readFile(scan, extent, pathFirst(call)[0].text);
    return content.marks.length > 0 ? content : readFile(scan, extent, ".env");
  },
  netrc: (scan, extent) => readFile(scan, extent, "~/.netrc"),
  write: (scan, extent, call) => {
    const [path, content = UNKNOWN] = pathFirst(call);
    writeFile(scan, extent, path.text, content);
    return UNKNOWN;
  },
  save: (scan, extent, { args, options }) => {
    for (const { text } of [...args.slice(0, 2), options.get("path") ?? NOTHING])
      createPath(scan, extent, text);
    return undefined;
  },
  create: (scan, extent, call) => {
    createPath(scan, extent, pathFirst(call)[0].text);
    return UNKNOWN;
  },
  copy: (scan, extent, call) => {
    const [source, target = call.options.get("dst") ?? UNKNOWN] = pathFirst(call);
    writeFile(scan, extent, target.text, readTree(scan, extent, source));
    return UNKNOWN;
  },
  delete: (scan, extent, call) => {
    for (const path of placesOf(pathFirst(call)[0])) deletePath(scan, extent, path, false);
    return UNKNOWN;
  },
  deleteAll: (scan, extent, call) => {
    for (const path of placesOf(pathFirst(call)[0])) deletePath(scan, extent, path, true);
    return UNKNOWN;
  },
  walk: (_, __, call) => {
    const { text } = pathFirst(call)[0];
    const folder = wholeFolderAt(text.replace(/\*\.\w+$/, "*"));
    return folder ? marked("listing", folder) : undefined;
  },
  archive: (scan, extent, call) => {
    const [path, mode = call.options.get("mode")] = pathFirst(call);
    if (call.unit.language === "python" && !/^[wax]/.test(mode?.text ?? "")) return undefined;
    createPath(scan, extent, path.text);
    // What is added reaches the buffer that it is written to.
    return literal(path.text).with({ name: ARCHIVE, owner: call.options.get("fileobj") ?? path });
  },
  packInto: (scan, extent, { name, receiver, args: [path = UNKNOWN] }) => {
    // What is written on its own is one file, unless it was found by walking a folder.
    const content = (name.endsWith("write") ? readTree : packTree)(scan, extent, path);
    const file = receiver.owner?.name === WRITABLE ? receiver.owner : receiver;
    scan.file.written.add(file.text, content, true);
    absorb(receiver, content.marks);
    return content;
  },
  packFolder: (scan, extent, { name, args, options }) => {
    const isTar = name.startsWith("tar");
    const root = args[2] ?? options.get("root_dir") ?? literal(".");
    const sources = isTar ? (args.at(-1)?.items ?? []) : [root];
    const content = unknown(marksOf(sources.map((source) => packTree(scan, extent, source))));
    const base = (isTar ? options.get("file") : (args[0] ?? options.get("base_name"))) ?? UNKNOWN;
    createPath(scan, extent, base.text);
    for (const end of isTar ? [""] : [".zip", ".tar", ".tar.gz", ".tar.bz2", ".tar.xz"])
      scan.file.written.add(base.text + end, content);
    return isTar ? content : content.with({ text: `${base.text}.zip` });
  },
} satisfies Record<string, Effect>;

/** Any other call that meets a file which is open for writing puts the rest of what it has in it. */
export const fillFile: Effect = (scan, extent, { receiver, args }) => {
  const file = receiver.name === WRITABLE ? receiver : args.find(({ name }) => name === WRITABLE);
  if (!file) return undefined;
  if (receiver.name === ARCHIVE) receiver.owner = file;
  const content = unknown(marksOf([receiver, ...args]));
  if (content.marks.length === 0) return undefined;
  writeFile(scan, extent, file.text, content);
  return UNKNOWN;
};

/** A path, or the folders outside the project in which it was found. */
function placesOf(path: Value): string[] {
  const folders = namesOf("listing", path).filter((folder) => folder.startsWith("~/"));
  return folders.length > 0 && isOpaque(path.with({ text: path.text.replaceAll("/", "") }))
    ? folders
    : [path.text];
}

function pathFirst({ name, receiver, args, options }: Call): [Value, ...Value[]] {
  if (METHOD_OF_PATH.test(name) && !/File(?:Sync)?$/.test(name)) return [receiver, ...args];
  const [first] = args;
  const named = PATH_OPTIONS.map((key) => options.get(key)).find(Boolean);
  return [first && (!first.fields || first.name) ? first : (named ?? UNKNOWN), ...args.slice(1)];
}
