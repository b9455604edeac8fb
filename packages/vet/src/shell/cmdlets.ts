// PowerShell's own commands that work on files, whose arguments may be named in any order.
import { byName, NOTHING, UNKNOWN, type Value } from "@skillberth/syntax";
import { send } from "../flow/effects.js";
import { createPath, readFile, writeFile } from "../flow/files.js";
import { hostsOfUrl } from "../flow/hosts.js";
import { archive, contentOf, copy } from "./files.js";
import type { Invocation } from "./invocation.js";

const CMDLET =
  /^(?:add|clear|compare|compress|connect|convert(?:from|to)?|copy|disable|disconnect|enable|enter|exit|expand|export|find|format|get|group|import|install|invoke|join|measure|move|new|out|pop|publish|push|read|receive|register|remove|rename|reset|resolve|restart|save|search|select|send|set|show|start|stop|tee|test|unblock|uninstall|unregister|update|wait|write)-[a-z\d]+$/;
const SWITCH = /^-(?:force|recurse|raw|passthru|update|container|asynchronous|whatif|verbose)$/;
const SOURCE = /^-(?:(?:literal|file)?path|source)$/;
const TARGET = /^-destination(?:path)?$/;

export const CMDLETS = byName<(call: Invocation) => Value>({
  "copy-item move-item": (call) => {
    const [source, target] = pathsOf(call);
    return copy({ ...call, words: [...textsOf(source), target.text] });
  },
  "compress-archive": (call) => {
    const [source, target] = pathsOf(call);
    return archive({ ...call, words: [target.text, ...textsOf(source)] });
  },
  "expand-archive": (call) => {
    createPath(call.scan, call.extent, pathsOf(call)[1].text);
    return NOTHING;
  },
  "new-item tee-object export-csv export-clixml": (call) => {
    const content = call.args[call.words.indexOf("-value") + 1 || -1] ?? call.input;
    writeFile(call.scan, call.extent, pathsOf(call)[0].text, content);
    return call.input;
  },
  "get-childitem": (call) => {
    const [folder] = pathsOf(call);
    return UNKNOWN.with({ items: [folder.with({ text: `${folder.text}/*` })] });
  },
  "get-item": (call) => pathsOf(call)[0],
  "select-string import-clixml import-csv": contentOf,
  "start-bitstransfer": (call) => {
    const { scan, extent } = call;
    const [source, target] = pathsOf(call);
    const hosts = [source, target].flatMap(({ text }) => hostsOfUrl(text));
    const isUpload = call.words.some((word) => /^upload/i.test(word));
    const payload = isUpload ? readFile(scan, extent, source.text).marks : source.marks;
    const response = send(scan, extent, { hosts, payload });
    if (!isUpload) writeFile(scan, extent, target.text, response);
    return NOTHING;
  },
});

/** By PowerShell's verbs. A cmdlet is no program, as a shell's built-in is none. */
export function isCmdlet(name: string): boolean {
  return CMDLET.test(name);
}

/** Each is named, or else the next argument that no parameter takes. */
function pathsOf({ args, words, input }: Invocation): [source: Value, target: Value] {
  const isTaken = (index: number): boolean =>
    words[index - 1]?.startsWith("-") === true && !SWITCH.test(words[index - 1] as string);
  const free = args.filter(({ text }, index) => !text.startsWith("-") && !isTaken(index));
  const take = (name: RegExp): Value | undefined =>
    args.find((_, index) => name.test(words[index - 1] ?? "")) ?? free.shift();
  return [take(SOURCE) ?? (input === NOTHING ? UNKNOWN : input), take(TARGET) ?? UNKNOWN];
}

function textsOf(value: Value): string[] {
  return (value.items ?? [value]).map(({ text }) => text);
}
