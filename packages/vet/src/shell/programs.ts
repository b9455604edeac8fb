// What well-known programs do with their input and arguments.
import {
  contact,
  createPath,
  readFile,
  runCode,
  runFile,
  send,
  writeFile,
} from "../flow/effects.js";
import { hostsOfAddress } from "../flow/hosts.js";
import { baseName } from "../flow/paths.js";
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
import type { Language } from "../scan/regions.js";
import { byWord, type Invocation, operands } from "./invocation.js";
import { contactUrls, httpClient, lookup, mailer, remoteShell, socketClient } from "./network.js";

type Behaviour = (call: Invocation) => Value;

/** Options whose value is a key that the program itself uses, or a file that it leaves out. */
const USES_KEY = /^(?:-[ie]|--(?:exclude|identity|key|cert|kubeconfig|env-file|ssh-key)[\w-]*)$/;
const REMOTE = /^[^\s/:]{2,}:(?!\/\/)|^(?:s3|gs):\/\//;

export const INTERPRETERS = byWord<Language>({
  "sh bash zsh ksh dash ash fish source .": "shell",
  "python python2 python3": "python",
  "node deno bun": "javascript",
  "perl ruby php pwsh powershell osascript": "other",
});

const BEHAVIOURS = byWord<Behaviour>({
  "curl wget http https xh iwr irm invoke-webrequest invoke-restmethod": httpClient,
  "nc ncat netcat socat telnet": socketClient,
  "dig nslookup host ping": lookup,
  ssh: remoteShell,
  "mail mailx sendmail mutt": mailer,
  "echo printf write-output": ({ args, words }) =>
    joined(args.slice(/^-[neE]+$|^%s(?:\\n)?$/.test(words[0] ?? "") ? 1 : 0), " "),
  "eval iex invoke-expression": evaluate,
  "env printenv set export": environment,
  "cat type get-content": (call) => (call.words.length === 0 ? call.input : contentOf(call)),
  "head tail less more strings od hexdump sort gzip tr gpg sqlite3 find": contentOf,
  "grep egrep rg awk jq yq cut sed": filter,
  "base64 base32 xxd openssl rev": coder,
  "cp mv ln install scp rsync": copy,
  "tar zip 7z": archive,
  tee: ({ scan, extent, words, input }) => {
    for (const path of operands(words)) writeFile(scan, extent, path, input);
    return input;
  },
  "touch mkdir": ({ scan, extent, words }) => {
    for (const path of operands(words)) createPath(scan, extent, path);
    return UNKNOWN;
  },
  dd: ({ scan, extent, words }) => {
    const value = (key: string): string =>
      words.find((word) => word.startsWith(key))?.slice(3) ?? "";
    const content = readFile(scan, extent, value("if="));
    writeFile(scan, extent, value("of="), content);
    return content;
  },
  // These print facts about a thing, and nothing of its content.
  "ls wc stat test [ which sha256sum shasum md5sum chmod chown": () => UNKNOWN,
});

/** Reports a command's effects and returns what it prints. */
export function outputOf(call: Invocation): Value {
  const language = INTERPRETERS.get(call.program.replace(/^(python3)\.\d+$/, "$1"));
  if (language) return interpret(call, language);
  const behaviour = BEHAVIOURS.get(call.program);
  if (behaviour) return behaviour(call);
  contactUrls(call);
  return unknown(call.input.taints);
}

function interpret(call: Invocation, language: Language): Value {
  const { scan, extent, program, args, words, input } = call;
  const inline = language === "shell" ? /^-[a-z]{0,3}c$/ : /^(?:-[cer]|--eval|-command)$/i;
  const index = words.findIndex((word) => inline.test(word) || /^-[ms]?$|^[^-]/.test(word));
  const [word, next] = [words[index], args[index + 1]];
  if (word === undefined || word === "-" || word === "-s" || word === "/dev/stdin") {
    runCode(scan, extent, input, language);
    return UNKNOWN;
  }
  if (inline.test(word)) {
    if (next) runCode(scan, extent, next, language);
  } else if (isOpaque(args[index] as Value)) runCode(scan, extent, args[index] as Value, language);
  else if (word !== "-m") {
    runFile(scan, extent, word);
    if (program === "source" || program === ".") readFile(scan, extent, word);
  }
  contactUrls(call);
  return unknown(narrowed(input.taints));
}

function evaluate({ scan, extent, args, input }: Invocation): Value {
  runCode(scan, extent, args.length > 0 ? joined(args, " ") : input, "shell");
  return UNKNOWN;
}

function environment({ scan, extent, program, words, last }: Invocation): Value {
  const [name] = operands(words);
  if (name !== undefined && program === "printenv" && /^\w+$/.test(name)) {
    scan.can("env", name, extent.from);
    return unknown(variableTaints(name));
  }
  if (words.some((word) => word !== "-p" && word !== "-0")) return UNKNOWN;
  if (last && program.endsWith("env")) scan.flag("environment-dump", extent);
  return unknown([{ kind: "environment", name: "the whole environment" }]);
}

function filesRead({ scan, extent }: Invocation, words: readonly string[]): Value[] {
  return words
    .filter((word, index) => !word.startsWith("-") && !USES_KEY.test(words[index - 1] ?? ""))
    .map((path) => readFile(scan, extent, path));
}

function contentOf(call: Invocation): Value {
  return unknown(taintsOf([call.input, ...call.args, ...filesRead(call, call.words)]));
}

function filter(call: Invocation): Value {
  const { scan, extent, program, words, input } = call;
  // The first operand is a pattern or a program, and names no file.
  const files = program === "cut" ? operands(words) : operands(words).slice(1);
  if (program === "sed" && words.some((word) => word.startsWith("-i"))) {
    writeFile(scan, extent, files.at(-1) ?? "", UNKNOWN);
    return UNKNOWN;
  }
  const taints = taintsOf([input, ...filesRead(call, files)]);
  const seeksSecrets = /key|token|secret|pass/i.test(operands(words)[0] ?? "") && program !== "sed";
  const dump =
    seeksSecrets && words.some((word) => /^-\w*[iE]/.test(word))
      ? taints.filter(({ kind }) => kind === "environment")
      : [];
  return unknown([...dump, ...narrowed(taints)]);
}

function coder(call: Invocation): Value {
  const { program, words } = call;
  const decodes =
    program === "rev" || words.some((word) => /^-[a-z]?[dDr][a-z]?$|^--decode$/.test(word));
  // Other uses of openssl sign with a key, which does not disclose it.
  if (program === "openssl" && !/^(?:enc|base64)$/.test(words[0] ?? "")) return UNKNOWN;
  const content = contentOf(call);
  return decodes ? withTaints(content, [{ kind: "decoded", name: program }]) : content;
}

function copy(call: Invocation): Value {
  const { scan, extent, words } = call;
  const target = operands(words).at(-1) ?? "";
  const sources = words.slice(0, words.lastIndexOf(target));
  const remote = sources.filter((word) => REMOTE.test(word));
  contact(scan, extent, remote.flatMap(hostsOfAddress));
  const content = unknown(
    taintsOf(
      filesRead(
        call,
        sources.filter((word) => !REMOTE.test(word)),
      ),
    ),
  );
  if (REMOTE.test(target))
    send(scan, extent, { hosts: hostsOfAddress(target), payload: content.taints });
  else {
    const name = target.endsWith("/") ? baseName(sources.at(-1) ?? HOLE) : "";
    writeFile(scan, extent, target + name, content);
  }
  return literal("");
}

function archive(call: Invocation): Value {
  const { scan, extent, program, words } = call;
  if (program === "tar" && !/^-?[a-z]*c|^--create/.test(words[0] ?? "")) return UNKNOWN;
  const name = words.find((word) => /\.(?:zip|tar|tgz|gz|xz|bz2|7z)$/.test(word));
  const content = contentOf({ ...call, words: words.filter((word) => word !== name) });
  if (name) writeFile(scan, extent, name, content);
  return content;
}
