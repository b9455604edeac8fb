// Scores the capabilities that vetting lists against a file of labels. See labels/README.md.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { CLI } from "./measure.mjs";

const NO_REAL_HOST =
  /^(?:localhost|127\.|0\.0\.0\.0|\[::1?\]|host\.docker\.internal)|(?:^|\.)example(?:\.(?:com|org|net))?$/;
const SECRET = /(?:KEY|TOKEN|SECRET|PASSWORD|PASSWD|PASS|_PWD|_PAT|CREDENTIALS?)(?:_ID)?$/;

/** For each kind of label: the kind of capability, which of those count, and their one spelling. */
const KINDS = {
  hosts: { kind: "host", counts: (host) => !NO_REAL_HOST.test(host) },
  programs: { kind: "program", spell: (name) => name.toLowerCase().replace(/\.exe$/, "") },
  packages: {
    kind: "package",
    spell: (name) => (name.startsWith("pypi:") ? name.replace(/[_.]/g, "-") : name),
  },
  credentials: { kind: "credential" },
  secretVariables: { kind: "env", counts: (name, labels) => SECRET.test(name) || labels.has(name) },
  writes: {
    kind: "write",
    counts: (path) => /^[~/]/.test(path) && path !== "/tmp",
    spell: (path) => path.split("/", path.startsWith("~") ? 3 : 4).join("/"),
  },
};

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { misses: { type: "boolean" }, cli: { type: "string", default: CLI } },
});
const [labelFile, clones] = positionals;
if (!clones) {
  console.error("Usage: node bench/labels.mjs LABELS CLONES [--misses] [--cli FILE]");
  process.exit(2);
}

const { skills } = JSON.parse(readFileSync(labelFile, "utf8"));
const cloneAt = new Map(readdirSync(clones).map((name) => [headOf(name), join(clones, name)]));
const folders = skills.map(({ repository, commit, path }) => {
  if (!cloneAt.has(commit)) throw new Error(`No clone in ${clones} is ${repository} at ${commit}.`);
  return resolve(cloneAt.get(commit), path);
});
const home = mkdtempSync(join(tmpdir(), "skillberth-labels-"));
const reports = folders.map(vet);
rmSync(home, { recursive: true });

console.log("| Kind | Recall | Precision |\n|---|---|---|");
const misses = [];
for (const [label, { kind, counts = () => true, spell = (same) => same }] of Object.entries(
  KINDS,
)) {
  const total = { right: 0, labelled: 0, listed: 0 };
  skills.forEach((skill, index) => {
    const labels = new Set(skill[label].map(spell));
    const unsure = new Set(skill.unsure?.[label]?.map(spell));
    const found = reports[index].capabilities
      .filter((one) => one.kind === kind && counts(one.value, labels))
      .map((one) => [spell(one.value), one]);
    const listed = new Map(found.filter(([value]) => labels.has(value) || !unsure.has(value)));
    total.labelled += labels.size;
    total.listed += listed.size;
    for (const value of labels) {
      if (listed.has(value)) total.right++;
      else misses.push(`missed ${kind} ${value} in ${skill.path}`);
    }
    for (const [value, { file, line }] of listed)
      if (!labels.has(value))
        misses.push(`extra ${kind} ${value} at ${skill.path}/${file}:${line}`);
  });
  const { right, labelled, listed } = total;
  console.log(`| ${label} | ${share(right, labelled)} | ${share(right, listed)} |`);
}
if (flags.misses) console.log(`\n${misses.join("\n")}`);

function headOf(name) {
  const options = { cwd: join(clones, name), encoding: "utf8", stdio: "pipe" };
  try {
    return execFileSync("git", ["rev-parse", "HEAD"], options).trim();
  } catch {
    return null; // No clone.
  }
}

/** The skill at a folder, and not those below it. */
function vet(folder) {
  const args = [resolve(flags.cli), "vet", folder, "--json", "--fail-on", "never"];
  const env = { PATH: process.env.PATH, HOME: home };
  const output = execFileSync(process.execPath, args, { cwd: home, env, maxBuffer: 2 ** 28 });
  return JSON.parse(output).skills.sort((left, right) => left.path.length - right.path.length)[0];
}

function share(part, whole) {
  return whole === 0 ? "none" : `${part} of ${whole} (${Math.round((100 * part) / whole)}%)`;
}
