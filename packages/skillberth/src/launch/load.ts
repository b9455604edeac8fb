// Loads the files of the built program as `require` would, with V8's compiled code from earlier
// runs. Compiling is otherwise over half of a short command.
import { subscribe } from "node:diagnostics_channel";
import fs from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";
import { CodeCache } from "./code-cache.js";

/** Mistyped commands would otherwise add to them without end. */
const MAX_USES = 200;

/** Many modules import these of Node's, few commands call them, and each takes milliseconds. */
const SELDOM_USED = /^node:(child_process|readline|worker_threads|zlib)$/;

/** A cache is read whole, so the commands that people wait for most have one of their own. */
const OWN_CACHE = /^(install|list|hook)\b/;

let group = "common";
const usesCache = !process.env.NODE_DISABLE_COMPILE_CACHE;
const loaded = new Map<string, { exports: unknown }>();
const keepers: ((use: string) => void)[] = [];

/** A file beside this one, or else a module of Node's or an installed package. */
export function load(id: string): unknown {
  if (SELDOM_USED.test(id)) return onFirstUse(id);
  if (!id.startsWith("./")) return require(id);
  let module = loaded.get(id);
  if (!module) {
    module = { exports: {} };
    loaded.set(id, module);
    const file = join(__dirname, id);
    compile(file).runInThisContext()(module.exports, load, module, file, __dirname);
  }
  return module.exports;
}

/**
 * V8 compiles a function when it is first called, so each command, and each way for it to end,
 * adds its functions to the cache once.
 */
export function keepCompiledCode(argv: readonly string[]): void {
  const command = argv.includes("--help") ? "help" : argv.find((word) => !word.startsWith("-"));
  group = OWN_CACHE.exec(command ?? "")?.[1] ?? group;
  let isKept = false;
  const keep = (ending: number | string): void => {
    if (!isKept) for (const keeper of keepers) keeper(`${command?.slice(0, 40)} ${ending}`);
    isKept = true;
  };
  process.on("exit", keep);
  // V8 takes back only what was saved under the flags that it starts with.
  subscribe("skillberth:flags:changing", () => keep("tuned"));
}

function onFirstUse(id: string): object {
  return new Proxy(
    {},
    {
      get: (_, name) => require(id)[name],
      ownKeys: () => Object.keys(require(id)),
      getOwnPropertyDescriptor: () => ({ enumerable: true, configurable: true }),
    },
  );
}

function compile(file: string): Script {
  const descriptor = fs.openSync(file, "r");
  const cache = new CodeCache(file, group, fs.fstatSync(descriptor, { bigint: true }));
  // The build leaves only ASCII, which is much the quickest to decode.
  const source = fs.readFileSync(descriptor).toString("latin1");
  fs.closeSync(descriptor);

  const cached = usesCache ? cache.read() : null;
  const script = new Script(source, { filename: file, cachedData: cached?.bytes });
  const uses = cached && !script.cachedDataRejected ? cached.uses : [];
  keepers.push((use) => {
    if (!usesCache || uses.includes(use) || uses.length >= MAX_USES) return;
    cache.write(() => ({ bytes: script.createCachedData(), uses: [...uses, use] }));
  });
  return script;
}
