// npm run bench:limits -- [--node A,B] [word…]
// Installs from sources that lie exactly at each default limit and one step over it, and from large
// damaged ones, with the JavaScript heap capped. A refusal must name its cause and write nothing.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { parseArgs } from "node:util";
import { createGzip } from "node:zlib";
import {
  bundleFiles,
  createFile,
  createManifest,
  createTree,
  writeFiles,
  writeZip,
} from "@skillberth/bundle";
import { DEFAULT_LIMITS, readHeader } from "@skillberth/schema";
import tar from "tar-stream";
import { CLI, measure, nodesNamed, printHead, printRow } from "./measure.mjs";

const { values, positionals: words } = parseArgs({
  options: { node: { type: "string" } },
  allowPositionals: true,
});
const nodes = nodesNamed(values.node);
const HEAP_CAP = "--max-old-space-size=256";
const { skillFiles, skillBytes } = DEFAULT_LIMITS;
const ZEROS = Buffer.alloc(skillBytes + 1);

const header = (name, more = "") => `---\nname: ${name}\ndescription: Is large.\n${more}---\n`;
const file = (path, content) => ({ path, bytes: Buffer.from(content), executable: false });
const entry = (name) => file(`${name}/SKILL.md`, header(name));
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

const withFiles = (name, count) => [
  entry(name),
  ...times(count - 1, (index) => file(`${name}/${index}.txt`, "")),
];
const withBytes = (name, size) => [
  entry(name),
  { ...file(`${name}/data.bin`, ""), bytes: ZEROS.subarray(0, size - header(name).length) },
];
/** The skill `demo` is small. Others, each as large as a skill may be, make up the total. */
const spread = (total, each, make) => {
  const small = 100;
  const rest = total - small;
  const others = times(Math.ceil(rest / each), (at) =>
    make(`s${at}`, Math.min(each, rest - at * each)),
  );
  return [...make("demo", small), ...others.flat()];
};

/** For each limit, the files of a source that measures `size` by it. */
const SHAPES = {
  skillFiles: (size) => withFiles("demo", size),
  skillBytes: (size) => withBytes("demo", size),
  depth: (size) => [entry("demo"), file(`demo/${"d/".repeat(size - 1)}a.txt`, "")],
  headerBytes: (size) => {
    const room = size - header("demo", "#\n").replaceAll("---\n", "").length;
    return [file("demo/SKILL.md", header("demo", `#${"x".repeat(room)}\n`))];
  },
  entryBytes: (size) => [file("demo/SKILL.md", header("demo").padEnd(size, "Some words.\n"))],
  archiveEntries: (size) => spread(size, skillFiles, withFiles),
  archiveBytes: (size) => spread(size, skillBytes, withBytes),
};

const PACKERS = {
  folder: writeFiles,
  zip: async (files, path) => fs.writeFileSync(path, await writeZip(files)),
  async "tar.gz"(files, path) {
    const pack = tar.pack();
    for (const { path: name, bytes } of files) pack.entry({ name }, bytes);
    pack.finalize();
    fs.writeFileSync(path, await buffer(pack.pipe(createGzip())));
  },
};

function* limitCases() {
  for (const [limit, shape] of Object.entries(SHAPES)) {
    for (const [kind, pack] of Object.entries(PACKERS)) {
      if (kind === "folder" && limit.startsWith("archive")) continue;
      const size = DEFAULT_LIMITS[limit];
      yield [`${kind} at ${limit}`, (path) => pack(shape(size), path), null];
      yield [`${kind} over ${limit}`, (path) => pack(shape(size + 1), path), new RegExp(limit)];
    }
  }
}

/** The fault comes last in each, so that all the rest has to be read first. */
function* damageCases() {
  const damaged = (kind, spoil) => async (path) => {
    await PACKERS[kind](withBytes("demo", skillBytes), path);
    fs.writeFileSync(path, spoil(fs.readFileSync(path)));
  };
  const cut = (bytes) => bytes.subarray(0, -1000);
  yield ["zip cut short", damaged("zip", cut), /truncated/];
  yield ["tar.gz cut short", damaged("tar.gz", cut), /truncated/];
  yield [
    "zip corrupt",
    damaged("zip", (bytes) => bytes.fill(7, bytes.length - 1000, bytes.length - 990)),
    /corrupt|damaged/,
  ];

  const noise = { ...file("demo/noise.bin", ""), bytes: randomBytes(skillBytes) };
  const incompressible = (path) => PACKERS.zip([entry("demo"), noise], path);
  yield ["zip of noise over skillBytes", incompressible, /skillBytes/];

  const altered = (path) => {
    const treeOf = (data) =>
      createTree([createFile("SKILL.md", header("demo")), createFile("data.bin", data)]);
    const size = skillBytes - header("demo").length;
    const manifest = createManifest(
      "demo",
      readHeader(header("demo")).header,
      treeOf(Buffer.alloc(size, 1)),
    );
    return PACKERS.zip(
      bundleFiles({ manifest, readme: "", tree: treeOf(ZEROS.subarray(0, size)) }),
      path,
    );
  };
  yield ["bundle unlike its manifest", altered, /differs from its manifest/];
}

function attempt(node, source, cause, scratch) {
  const [cwd, home] = ["project", "home"].map((name) => fs.mkdtempSync(join(scratch, name)));
  fs.mkdirSync(join(cwd, ".skillberth"));
  const install = ["install", source, "-s", "demo", "--approve", "--reason", "Made here"];
  const { seconds, megabytes, stderr } = measure([node, HEAP_CAP, CLI, ...install], {
    cwd,
    home,
    statuses: [cause ? 4 : 0],
  });
  if (cause) {
    assert.match(stderr, cause);
    assert.deepEqual(fs.readdirSync(cwd, { recursive: true }), [".skillberth"]);
  }
  return `${seconds.toFixed(2)} s, ${megabytes.toFixed(0)} MB`;
}

printHead(["Source", "Outcome", ...nodes.map(({ title }) => title)]);
for (const [label, make, cause] of [...limitCases(), ...damageCases()]) {
  if (words.length > 0 && !words.some((word) => label.includes(word))) continue;
  const scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "skillberth-limits-")));
  try {
    const source = join(scratch, "source");
    await make(source);
    const costs = nodes.map(({ path }) => attempt(path, source, cause, scratch));
    printRow([label, cause ? "refused" : "installed", ...costs]);
  } catch (error) {
    console.log(`| ${label} | FAILED: ${error.message.slice(-600)} |`);
    process.exitCode = 1;
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}
