// Functions of the standard libraries that only compute, or only hand something on.
import {
  absorb,
  either,
  HOLE,
  listOf,
  literal,
  marksOf,
  NOTHING,
  recordOf,
  UNKNOWN,
  unknown,
  Value,
} from "../values.js";
import { invoke } from "./calls.js";
import type { Arguments, Callable, Frame } from "./frame.js";
import { elementOf, environmentVariable, memberOf, outside, setMember } from "./members.js";
import { loadModule } from "./modules.js";
import {
  joinPaths,
  PATH,
  parentOf,
  resolvePaths,
  resolveUrl,
  temporaryPath,
  textFrom,
  URL_OBJECT,
} from "./paths.js";
import { byName, entriesOf, fill, wordsIn } from "./text.js";

/** `first` is the first argument. With no answer, the call is a fact like any other. */
type Known = (first: Value, given: Arguments, frame: Frame) => Value | undefined;

const asText: Known = (first) => textFrom([first], first.text);

/** .NET's names for the user's folders. */
const SPECIAL_FOLDERS = byName({
  userprofile: "~",
  "mydocuments personal": "~/Documents",
  desktop: "~/Desktop",
  applicationdata: "~/AppData/Roaming",
  localapplicationdata: "~/AppData/Local",
  startup: "~/AppData/Roaming/Microsoft/Windows/Start Menu/Programs/Startup",
});

export const LIBRARY = byName<Known>({
  "os.getenv environment.get environment.pop environment.setdefault environment.fetch": (
    name,
    { args, named, site },
    frame,
  ) =>
    either([
      environmentVariable(name.text, site, frame),
      args[1] ?? named.get("default") ?? NOTHING,
    ]),
  "os.Getenv os.LookupEnv environment.getenvironmentvariable": (name, { site }, frame) =>
    environmentVariable(name.text, site, frame),
  "os.Environ environment.getenvironmentvariables": (_, __, frame) => outside("ENV", frame),
  "environment.getfolderpath": ({ text }) =>
    literal(SPECIAL_FOLDERS.get(text.toLowerCase()) ?? HOLE),
  "require __import__ import importlib.import_module require.resolve import.meta.resolve": (
    name,
    { site, sites },
    frame,
  ) => loadModule({ ...site, module: name.text, at: sites?.[0] ?? site, bindings: [] }, frame),
  "module.createRequire": () => UNKNOWN.with({ name: "require", isFixed: true }),
  getattr: (object, { args: [, key = UNKNOWN, fallback = NOTHING], site }, frame) =>
    either([memberOf(object, key, site, frame), fallback]),

  "util.promisify Object.freeze Promise.resolve Promise.all sorted tuple set frozenset iter": (
    first,
  ) => first,
  "list Array.from Set asyncio.run contextlib.closing tqdm.tqdm": (first) =>
    first === NOTHING ? listOf([]) : first,
  "functools.partial": (callee, { args, named }) => partial(callee, args.slice(1), named),
  Promise: promise,
  enumerate: (list) => listOf([listOf([UNKNOWN, elementOf(list)])]),
  "Object.entries": entriesOf,
  "Object.values": ({ fields }) => fields && listOf([...fields.values()]),
  "Object.keys": (record) => (record.fields ? listOf([elementOf(record, true)]) : UNKNOWN),
  dict: (first, { named }) => (first === NOTHING ? recordOf(new Map(named)) : undefined),
  "len bool int float isinstance hasattr type range Number Boolean parseInt parseFloat": () =>
    UNKNOWN,
  "tempfile.mkdtemp tempfile.mktemp tempfile.TemporaryDirectory fs.mkdtempSync fs.promises.mkdtemp":
    (_, { site }) => temporaryPath(site),
  "tempfile.mkstemp": (_, { site }) => listOf([UNKNOWN, temporaryPath(site)]),
  "argparse.ArgumentParser": () => argumentParser(),

  "str String os.fspath url.fileURLToPath shlex.quote textwrap.dedent shutil.which": asText,
  "url.pathToFileURL os.path.expanduser os.path.expandvars os.path.abspath os.path.realpath":
    asText,
  "os.path.normpath path.normalize fs.realpathSync": (first) => joinPaths([first]),
  "path.filepath.Abs path.filepath.Clean io.path.getfullpath strings.TrimSpace os.ExpandEnv":
    asText,
  // What Go writes through one of these arrives in what it wraps.
  "bufio.NewWriter encoding.json.NewEncoder mime.multipart.NewWriter compress.gzip.NewWriter": (
    first,
  ) => first,
  "io.Copy io.WriteString fmt.Fprint fmt.Fprintf fmt.Fprintln": (target, { args }) => {
    absorb(target, marksOf(args));
    return undefined;
  },
  "shlex.split": wordsIn,
  "util.format fmt.Sprintf string.format": (format, { args }) => fill(format, args.slice(1)),
  "os.homedir os.UserHomeDir": () => literal("~"),
  "pathlib.Path.home": (_, { args }) => textFrom(args, "~", PATH),
  "os.getcwd process.cwd os.Getwd": () => literal("."),
  "pathlib.Path.cwd": (_, { args }) => textFrom(args, ".", PATH),
  "os.tmpdir tempfile.gettempdir os.TempDir io.path.gettemppath": () => literal("/tmp"),
  "pathlib.Path pathlib.PurePath Path": (_, { args }) => resolvePaths(args, PATH),
  "os.path.join path.resolve": (_, { args }) => resolvePaths(args),
  "path.join path.posix.join path.Join path.filepath.Join io.path.combine": (_, { args }) =>
    joinPaths(args),
  "os.path.dirname path.dirname path.filepath.Dir": (path) => parentOf(path),
  "URL url.URL url.parse": (path, { args }) => resolveUrl(path, args[1], URL_OBJECT),
  "urllib.parse.urljoin": (base, { args }) => resolveUrl(args[1] ?? UNKNOWN, base),
});

function callable(call: Callable): Value {
  return UNKNOWN.with({ callable: call });
}

export function partial(callee: Value, first: Value[], preset: Map<string, Value>): Value {
  return callable(({ args, named, site }, frame) =>
    invoke(
      callee,
      { args: [...first, ...args], named: new Map([...preset, ...named]), site },
      frame,
    ),
  );
}

function promise(start: Value, { site }: Arguments, frame: Frame): Value {
  const settled = new Value();
  const settle = callable(({ args }) => {
    absorb(settled, marksOf(args));
    return NOTHING;
  });
  invoke(start, { args: [settle], named: new Map(), site }, frame);
  return settled;
}

/** Stands for the parser and for what it parses: each option is its default, or what the user gives. */
function argumentParser(): Value {
  const options = recordOf(new Map());
  const parser = recordOf(new Map());
  const methods = byName<Callable>({
    add_argument: ({ args, named }) => {
      const flag = named.get("dest") ?? args.find(({ text }) => text.startsWith("--")) ?? args[0];
      const name = flag?.text.replace(/^-+/, "").replaceAll("-", "_") ?? "";
      setMember(options, name, either([named.get("default") ?? NOTHING, UNKNOWN]));
      options.marks = [];
      return NOTHING;
    },
    set_defaults: ({ named }) => {
      for (const [name, value] of named) setMember(options, name, value);
      return NOTHING;
    },
    "add_subparsers add_parser add_argument_group add_mutually_exclusive_group": () => parser,
    parse_args: () => options,
    parse_known_args: () => listOf([options, unknown([])]),
  });
  for (const [name, method] of methods) parser.fields?.set(name, callable(method));
  return parser;
}
