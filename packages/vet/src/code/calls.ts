import { hasTaint, readFile, runCode, runFile, send, writeFile } from "../flow/effects.js";
import { hostsIn, hostsOfAddress } from "../flow/hosts.js";
import { isWide } from "../flow/paths.js";
import {
  HOLE,
  isOpaque,
  joined,
  literal,
  narrowed,
  taintsOf,
  UNKNOWN,
  unknown,
  type Value,
  variableTaints,
  withTaints,
} from "../flow/values.js";
import type { Extent, Language } from "../scan/regions.js";
import type { Scan } from "../scan/scan.js";
import { type Api, apiOf } from "./apis.js";

/** A value in Python or JavaScript. */
export interface Operand extends Value {
  /** The dotted name of what it is or came from, such as `requests.Session`. */
  name?: string;
  items?: Operand[];
  fields?: Map<string, Operand>;
  /** For a connection, its other end. */
  hosts?: string[];
  /** For a file that is open for writing, its path. */
  target?: string;
}

export interface Call {
  scan: Scan;
  extent: Extent;
  language: Language;
  name: string;
  receiver: Operand;
  args: Operand[];
  /** Keyword arguments, and the fields of an options object. */
  options: Map<string, Operand>;
}

const AUTHENTICATION = new Set(["headers", "auth", "cert", "verify", "cookies"]);

const EFFECTS: Record<Api, (call: Call) => Operand> = {
  request,
  send: request,
  download: (call) => {
    writeFile(call.scan, call.extent, call.args[1]?.text ?? "", request(call));
    return UNKNOWN;
  },
  connect: ({ args, options }) => {
    const addresses = [...args.flatMap((arg) => arg.items ?? [arg]), ...options.values()];
    return { ...UNKNOWN, hosts: addresses.flatMap(({ text }) => hostsOfAddress(text)) };
  },
  eval: ({ scan, extent, language, name, args }) => {
    if (name === "Function" && language === "python") return UNKNOWN;
    const code = (name === "Function" ? args.at(-1) : args[0]) ?? literal("");
    runCode(scan, extent, code, language);
    if (code.text.includes(HOLE)) scan.flag("dynamic-eval", extent, { mention: scan.isDocument });
    return UNKNOWN;
  },
  shell,
  spawn,
  decode: (call) => withTaints(passed(call), [{ kind: "decoded", name: call.name }]),
  open: (call) => {
    const { scan, extent, name, options } = call;
    const [path, mode = options.get("mode")] = pathFirst(call);
    if (!name.endsWith("WriteStream") && !/^[wax]/.test(mode?.text ?? ""))
      return readFile(scan, extent, path.text);
    writeFile(scan, extent, path.text, UNKNOWN);
    return { ...UNKNOWN, target: path.text };
  },
  read: (call) => readFile(call.scan, call.extent, pathFirst(call)[0].text),
  write: (call) => {
    const [path, content = UNKNOWN] = pathFirst(call);
    writeFile(call.scan, call.extent, path.text, content);
    return UNKNOWN;
  },
  copy: ({ scan, extent, args: [source = UNKNOWN, target = UNKNOWN] }) => {
    writeFile(scan, extent, target.text, readFile(scan, extent, source.text));
    return UNKNOWN;
  },
  delete: ({ scan, extent, args: [path = UNKNOWN] }) => {
    if (isWide(path.text)) scan.flag("wide-delete", extent);
    return UNKNOWN;
  },
  getenv: ({ args: [name = UNKNOWN, fallback] }) => environmentVariable(name.text, fallback),
  home: () => literal("~"),
  path: ({ receiver, name, args }) =>
    joined(isMethodOfPath(name) ? [receiver, ...args] : args, "/"),
  print: ({ scan, extent, args }) => {
    // Something merely derived from it, through calls that are not followed, is seldom the whole.
    const isNamed = /\benv(?:iron)?\b/.test(scan.after(extent.from, 200));
    if (isNamed && hasTaint(args, "environment")) scan.flag("environment-dump", extent);
    return UNKNOWN;
  },
  pick: ({ receiver }) => unknown(narrowed(receiver.taints)),
  fill: (call) => {
    const { scan, extent, receiver, args } = call;
    if (receiver.target) writeFile(scan, extent, receiver.target, unknown(taintsOf(args)));
    return passed(call);
  },
  summarise: () => UNKNOWN,
};

/** Reports what a call does, and returns its result. */
export function perform(call: Call): Operand {
  const { name, args, receiver } = call;
  const isEncodedBuffer = name === "Buffer.from" && /^(?:base64|hex)/.test(args[1]?.text ?? "");
  const api = isEncodedBuffer ? "decode" : apiOf(name);
  if (api) return EFFECTS[api](call);
  // These give back much the same text, which may hold a host or a command.
  if (/\.(?:format|[lr]?strip|trim|encode)$/.test(name)) {
    return withTaints(
      { ...receiver, text: receiver.text.replace(/\{\w*\}/g, () => HOLE) },
      taintsOf(args),
    );
  }
  if (name.endsWith(".join")) {
    const [list, separator] = receiver.items ? [receiver, args[0]] : [args[0], receiver];
    if (list?.items && separator && separator.text.length < 4)
      return joined(list.items, separator.text);
  }
  return passed(call);
}

export function environmentVariable(name: string, fallback: Value = UNKNOWN): Value {
  if (name === "HOME" || name === "USERPROFILE") return literal("~");
  return { text: fallback.text || HOLE, taints: variableTaints(name) };
}

/** An unknown call is taken to return something of all that it was given. */
function passed({ receiver, args, options }: Call): Value {
  return unknown(taintsOf([receiver, ...args, ...options.values()]));
}

function isMethodOfPath(name: string): boolean {
  return /^pathlib\..*\.(?!Path$)\w+$|_(?:text|bytes)$/.test(name);
}

function pathFirst({ name, receiver, args }: Call): [Operand, ...Operand[]] {
  return isMethodOfPath(name) ? [receiver, ...args] : [args[0] ?? UNKNOWN, ...args.slice(1)];
}

function request({ scan, extent, name, receiver, args, options }: Call): Operand {
  const plain = args.filter(
    ({ fields }, index) => !fields || (index === 1 && name.startsWith("axios.p")),
  );
  const addresses = [
    ...plain.slice(0, 2),
    ...["url", "host", "hostname"].flatMap((key) => options.get(key) ?? []),
  ];
  const byName = /dns|gethost|getaddr/.test(name) || options.has("host") || options.has("hostname");
  const named = addresses.map((arg) => arg.hosts ?? (byName ? hostsOfAddress : hostsIn)(arg.text));
  const hosts = named.find((found) => found.length > 0)?.slice(0, 1) ?? receiver.hosts ?? [];
  const fields = [...options];
  const response = send(scan, extent, {
    hosts,
    payload: taintsOf([
      ...plain,
      ...fields.filter(([key]) => !AUTHENTICATION.has(key)).map(([, value]) => value),
    ]),
    authentication: taintsOf(
      fields.filter(([key]) => AUTHENTICATION.has(key)).map(([, value]) => value),
    ),
  });
  return { ...response, hosts };
}

function shell({ scan, extent, args: [command = UNKNOWN] }: Call): Operand {
  runCode(scan, extent, command, "shell");
  if (command.text.includes(HOLE) && !isOpaque(command)) {
    scan.flag("shell-injection", extent, { mention: scan.isDocument });
  }
  return UNKNOWN;
}

function spawn(call: Call): Operand {
  const { scan, extent, args, options } = call;
  const first: Operand = args[0] ?? UNKNOWN;
  if (!first.items && /^true$/i.test(options.get("shell")?.text ?? "")) return shell(call);
  const words = first.items ?? [first, ...(args[1]?.items ?? [])];
  const program: Operand = words[0] ?? UNKNOWN;
  const script = words[1];
  if (program.name === "sys.executable" && script) {
    if (script.text === "-c" && words[2]) runCode(scan, extent, words[2], "python");
    else runFile(scan, extent, script.text);
  } else if (!isOpaque(program)) {
    runCode(
      scan,
      extent,
      { text: shellTextOf(words.map(({ text }) => text)), taints: taintsOf(words) },
      "shell",
    );
  }
  return UNKNOWN;
}

/** An argument list as shell text that gives the same words. Holes stay variables. */
export function shellTextOf(words: readonly string[]): string {
  const quoted = (text: string): string =>
    /^[\w./:=@~-]*$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
  return words.map((word) => word.split(HOLE).map(quoted).join(HOLE)).join(" ");
}
