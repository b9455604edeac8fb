import {
  type Call,
  HOLE,
  isOpaque,
  literal,
  marksOf,
  NOTHING,
  narrowed,
  UNKNOWN,
  unknown,
  type Value,
  withMarks,
} from "@skillberth/syntax";
import { listen, readKeychain, runCode, useLogin } from "../flow/effects.js";
import { mark, namesOf } from "../flow/marks.js";
import type { Extent } from "../scan/regions.js";
import type { Scan } from "../scan/scan.js";
import { runWords } from "../shell/commands.js";
import { type Api, apiOf } from "./apis.js";
import { FILE_EFFECTS, fillFile } from "./file-calls.js";
import { NETWORK_EFFECTS, sendToPeer } from "./network-calls.js";

/** Reports what a call does, and gives its result. With none, it gives something of all it was given. */
export type Effect = (scan: Scan, extent: Extent, call: Call) => Value | undefined;

/** By a word in the name of an SDK's call, the tool whose login it uses. */
const LOGINS: [RegExp, string][] = [
  [/boto|aws/, "aws"],
  [/Azure/, "azure"],
  [/google/i, "gcloud"],
  [/kube/, "kubectl"],
  [/hugging/, "hf"],
];

const EFFECTS: Record<Api, Effect> = {
  ...NETWORK_EFFECTS,
  ...FILE_EFFECTS,
  eval: (scan, extent, call) => {
    const { name, args, unit } = call;
    const isPython = unit.language === "python";
    if (name === "Function" && isPython) return undefined;
    if (name === "exec" && !isPython) return shell(scan, extent, call);
    const code = (name === "Function" ? args.at(-1) : args[0]) ?? NOTHING;
    runCode(scan, extent, code, unit.language);
    if (code.text.includes(HOLE)) scan.flag("dynamic-eval", extent, { mention: scan.isDocument });
    return UNKNOWN;
  },
  shell,
  spawn,
  // The program's name is given twice.
  replace: (scan, extent, call) => {
    const [program = UNKNOWN, ...rest] = call.args;
    return runWords(scan, extent, [program, ...(rest[0]?.items ?? rest).slice(1)], NOTHING);
  },
  decode: (_, __, { name, receiver, args }) =>
    withMarks(unknown(marksOf([receiver, ...args])), [mark("decoded", name)]),
  keychain: readKeychain,
  login: (scan, extent, call) => {
    if ([...call.options.keys()].some((key) => /access_?key|credentials/i.test(key)))
      return UNKNOWN;
    const token = login(scan, extent, call);
    // What a client gives is not its login.
    return /default$|get_token$|credential-provider/.test(call.name) ? token : UNKNOWN;
  },
  token: login,
  listen: (scan, extent, { args, options }) => {
    const named = ["host", "hostname", "port", "server_port"].flatMap(
      (key) => options.get(key) ?? [],
    );
    const words = [...named, ...args.flatMap((arg) => arg.items ?? [arg])];
    listen(
      scan,
      extent,
      words.map(({ text }) => text),
    );
    return UNKNOWN;
  },
  print: (scan, extent, { args }) => {
    if (namesOf("environment", ...args).length === 0) return undefined;
    // Something merely derived from it, through calls that are not followed, is seldom the whole.
    if (/\benv(?:iron)?\b/.test(scan.after(extent.from, 200)))
      scan.flag("environment-dump", extent);
    return UNKNOWN;
  },
  pick: (_, __, { receiver, args }) => {
    const marks = marksOf([receiver, ...args]);
    return marks.length > 0 ? unknown(narrowed(marks)) : undefined;
  },
  summarise: (_, __, { receiver, args }) =>
    marksOf([receiver, ...args]).length > 0 ? UNKNOWN : undefined,
};

export const hearCall: Effect = (scan, extent, call) => {
  const { name, args } = call;
  const isEncodedBuffer = name === "Buffer.from" && /^(?:base64|hex)/.test(args[1]?.text ?? "");
  const api = isEncodedBuffer ? "decode" : apiOf(name);
  const result = api ? EFFECTS[api](scan, extent, call) : undefined;
  return result ?? fillFile(scan, extent, call) ?? sendToPeer(scan, extent, call);
};

function login(scan: Scan, extent: Extent, { name }: Call): Value {
  return useLogin(scan, extent, LOGINS.find(([word]) => word.test(name))?.[1] ?? "azure");
}

function shell(scan: Scan, extent: Extent, call: Call): Value {
  const { args, options, unit } = call;
  const command = args[0] ?? options.get("args") ?? UNKNOWN;
  if (command.items || (unit.language !== "python" && args[1]?.text.match(/^[^$]/)))
    return runWords(scan, extent, command.items ?? args, NOTHING);
  if (command.text.includes(HOLE) && !isOpaque(command) && !call.name.endsWith("$"))
    scan.flag("shell-injection", extent, { mention: scan.isDocument });
  return outputOf(runCode(scan, extent, command, "shell", { input: options.get("input") }));
}

function spawn(scan: Scan, extent: Extent, call: Call): Value {
  const { name, options } = call;
  const args = call.args.slice(name.endsWith("Context") ? 1 : 0);
  const [first = options.get("args") ?? options.get("cmd") ?? UNKNOWN, ...rest] = args;
  const listed = rest[0]?.items ?? options.get("args")?.items;
  const isLine = options.get("shell")?.text === "true" || /^[\w-]+ -/.test(first.text);
  if (isLine && !first.items && !listed) return shell(scan, extent, { ...call, args: [first] });
  const isSeparate = /_exec$|Command|Open3/.test(name);
  const words = first.items ?? [first, ...(listed ?? (isSeparate ? rest : []))];
  const input = options.get("input") ?? options.get("stdin") ?? literal("");
  return outputOf(runWords(scan, extent, words, input));
}

/** A process is an object, and not the text that it prints. */
function outputOf({ marks }: Value): Value {
  return unknown(marks);
}
