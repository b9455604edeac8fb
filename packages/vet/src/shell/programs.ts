// What well-known programs do with their input and arguments.
import {
  byName,
  isOpaque,
  joined,
  literal,
  marksOf,
  narrowed,
  UNKNOWN,
  unknown,
  type Value,
  withMarks,
} from "@skillberth/syntax";
import { readVariable, runCode, runFile } from "../flow/effects.js";
import { createPath, readFile, writeFile } from "../flow/files.js";
import { mark, marked } from "../flow/marks.js";
import type { Language } from "../scan/regions.js";
import { CMDLETS } from "./cmdlets.js";
import { runWords } from "./commands.js";
import { containerTool } from "./containers.js";
import { archive, cloudCopy, contentOf, copy, filesRead, git, remove, search } from "./files.js";
import { type Invocation, operands, valuesOf } from "./invocation.js";
import { contactUrls, httpClient, lookup, mailer, remoteShell, socketClient } from "./network.js";

type Behaviour = (call: Invocation) => Value;

/** Options by which programs of all kinds are told where to write. */
const OUTPUT =
  /^(?:-o|--(?:out(?:put)?|(?:out(?:put)?|local|cache|save|install|results?|log)[-_]?(?:dir|file|path)|dest(?:ination)?|prefix|target))$/;

const INTERPRETERS = byName<Language>({
  "sh bash zsh ksh dash ash fish source .": "shell",
  python: "python",
  node: "javascript",
  "deno bun tsx ts-node": "typescript",
  "pwsh powershell": "powershell",
  "ruby perl php osascript rscript": "other",
});

const BEHAVIOURS = byName<Behaviour>({
  "curl wget http https xh iwr irm invoke-webrequest invoke-restmethod": httpClient,
  "nc ncat netcat socat telnet": socketClient,
  "dig nslookup host ping resolve-dnsname test-netconnection": lookup,
  ssh: remoteShell,
  "mail mailx sendmail mutt send-mailmessage": mailer,
  "echo printf write-output": ({ args, words }) =>
    joined(args.slice(/^-[neE]+$|^%s(?:\\n)?$/.test(words[0] ?? "") ? 1 : 0), " "),
  "eval iex invoke-expression": evaluate,
  "env printenv set export": environment,
  "cat type get-content": (call) => (call.words.length === 0 ? call.input : contentOf(call)),
  "head tail less more strings od hexdump sort gzip tr gpg sqlite3": contentOf,
  find: (call) => search(call, (words) => runWords(call.scan, call.extent, words, UNKNOWN)),
  "rm rmdir unlink remove-item trash": remove,
  git,
  "aws gsutil gcloud rclone azcopy": cloudCopy,
  "docker podman nerdctl": containerTool,
  trap: ({ scan, extent, args: [code = UNKNOWN], scope }) =>
    /\s/.test(code.text) ? runCode(scan, extent, code, "shell", { scope }) : UNKNOWN,
  "grep egrep rg awk jq yq cut sed": filter,
  "base64 base32 xxd openssl rev": coder,
  "cp mv ln install scp rsync": copy,
  "tar zip 7z unzip": archive,
  tee: ({ scan, extent, words, input }) => {
    for (const path of operands(words)) writeFile(scan, extent, path, input);
    return input;
  },
  "touch mkdir virtualenv": ({ scan, extent, words }) => {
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
  const language = INTERPRETERS.get(call.program);
  if (language) return interpret(call, language);
  const behaviour = BEHAVIOURS.get(call.program) ?? CMDLETS.get(call.program);
  if (behaviour) return behaviour(call);
  guessAt(call);
  return unknown(call.input.marks);
}

/** What the arguments of a program of no known kind suggest. */
function guessAt(call: Invocation): void {
  const { scan, extent, words } = call;
  contactUrls(call);
  const environments = words.includes("venv") ? operands(words).slice(1) : [];
  for (const path of [...valuesOf(OUTPUT, words), ...environments]) createPath(scan, extent, path);
}

function interpret(call: Invocation, language: Language): Value {
  const { scan, extent, program, args, words, input, scope } = call;
  const inline = language === "shell" ? /^-[a-z]{0,3}c$/ : /^(?:-[cerp]|--eval|-command)$/i;
  const index = words.findIndex((word) => inline.test(word) || /^-[ms]?$|^[^-]/.test(word));
  const [word, next] = [words[index], args[index + 1]];
  if (word === undefined || word === "-" || word === "-s" || word === "/dev/stdin")
    return runCode(scan, extent, input, language, { scope });
  if (inline.test(word)) {
    const printed = runCode(scan, extent, next ?? literal(""), language, { scope, input });
    return language === "shell" ? printed : unknown(narrowed(input.marks));
  }
  if (isOpaque(args[index] as Value)) runCode(scan, extent, args[index] as Value, language);
  else if (word !== "-m") {
    runFile(scan, extent, word);
    if (program === "source" || program === ".") readFile(scan, extent, word);
  }
  guessAt(call);
  return unknown(narrowed(input.marks));
}

function evaluate({ scan, extent, program, args, input, scope }: Invocation): Value {
  const language = program === "eval" ? "shell" : "powershell";
  return runCode(scan, extent, args.length > 0 ? joined(args, " ") : input, language, { scope });
}

function environment({ scan, extent, program, words, isLast }: Invocation): Value {
  const [name] = operands(words);
  if (name !== undefined && program === "printenv" && /^\w+$/.test(name))
    return readVariable(scan, extent, name);
  if (words.some((word) => word !== "-p" && word !== "-0")) return UNKNOWN;
  if (isLast && program.endsWith("env")) scan.flag("environment-dump", extent);
  return marked("environment", "the whole environment");
}

function filter(call: Invocation): Value {
  const { scan, extent, program, words, input } = call;
  // The first operand is a pattern or a program, and names no file.
  const files = program === "cut" ? operands(words) : operands(words).slice(1);
  if (program === "sed" && words.some((word) => word.startsWith("-i"))) {
    writeFile(scan, extent, files.at(-1) ?? "", UNKNOWN);
    return UNKNOWN;
  }
  const marks = marksOf([input, ...filesRead(call, files)]);
  const seeksSecrets = /key|token|secret|pass/i.test(operands(words)[0] ?? "") && program !== "sed";
  const dump =
    seeksSecrets && words.some((word) => /^-\w*[iE]/.test(word))
      ? marks.filter(({ kind }) => kind === "environment")
      : [];
  return unknown([...dump, ...narrowed(marks)]);
}

function coder(call: Invocation): Value {
  const { program, words } = call;
  const decodes =
    program === "rev" || words.some((word) => /^-[a-z]?[dDr][a-z]?$|^--decode$/.test(word));
  // Other uses of openssl sign with a key, which does not disclose it.
  if (program === "openssl" && !/^(?:enc|base64)$/.test(words[0] ?? "")) return UNKNOWN;
  const content = contentOf(call);
  return decodes ? withMarks(content, [mark("decoded", program)]) : content;
}
