// npm run bench -- [--folder REAL_SKILLS] [--node A,B] [--only list,vet] [--runs N] [--sizes 100,10000]
// Each task is timed as a whole process, in turn with what it is compared to. Without `--sizes`,
// it is timed at each size for which it has a target.
import fs from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { againstTarget, nodesNamed, printHead, printRow, summarise } from "./measure.mjs";
import { layOut } from "./skills.mjs";
import { fresh, tasksFor } from "./tasks.mjs";

/** For each task, the most that it should take of its rival's time, by the number of skills. */
const ROWS = {
  version: { title: "`--version`", targets: { 1: 1.5 } },
  validate: { title: "`validate`", targets: {} },
  install: { title: "First `install`", targets: { 1: 1, 100: 0.8, 500: 0.6, 1000: 0.5 } },
  vet: { title: "`vet`, no cache", targets: { 500: 12, 1000: 5 } },
  restore: { title: "`install --frozen`, from the cache", targets: { 1000: 2 } },
  unchanged: { title: "`install --frozen`, nothing changed", targets: { 1000: 3 } },
  audit: { title: "`audit`, nothing changed", targets: { 1000: 3 } },
  export: { title: "`export --all`", targets: { 1000: 1.5 } },
  list: { title: "`list`, once indexed", targets: { 1000: 1 } },
  search: { title: "`search`, once indexed", targets: {} },
};
/** Quick tasks are repeated for this long, and the others three times, unless one round is long. */
const SECONDS = { repeating: 6, longRound: 16 };

const text = { type: "string" };
const { values: options } = parseArgs({
  options: { sizes: text, runs: text, folder: text, only: text, node: text },
});
const unknown = options.only?.split(",").find((name) => !Object.hasOwn(ROWS, name));
if (unknown)
  throw new Error(`There is no task ${unknown}. They are: ${Object.keys(ROWS).join(", ")}.`);
const nodes = nodesNamed(options.node);
const scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "skillberth-bench-")));

/** For each Node, our sample and the rival's. */
function runRound({ run, rival }) {
  const shared = rival.shared && rival.run?.();
  return nodes.map(({ path }) => [run(path), shared || rival.run?.(path)]);
}

function runRounds(task) {
  const rounds = [];
  const start = performance.now();
  const wantsMore = () => {
    if (options.runs) return rounds.length < Number(options.runs);
    const seconds = (performance.now() - start) / 1000;
    if (rounds.length === 1) return seconds < SECONDS.longRound;
    return rounds.length % 2 === 0 || seconds < SECONDS.repeating;
  };
  while (wantsMore()) rounds.push(runRound(task));
  return rounds;
}

function compare({ title, targets }, task, size, megabytes) {
  task.prepare?.(nodes[0].path);
  const rounds = runRounds(task);
  const cells = nodes.map((_, at) => {
    const ours = summarise(rounds.map((round) => round[at][0]));
    const cost = `${ours.seconds.toFixed(2)} s${ours.megabytes ? `, ${ours.megabytes.toFixed(0)} MB` : ""}`;
    if (!task.rival.run) return cost;
    const theirs = summarise(rounds.map((round) => round[at][1]));
    return `${againstTarget(ours.seconds / theirs.seconds, targets[size])} (${cost})`;
  });
  printRow([
    title,
    size === 1 ? "1" : `${size.toLocaleString("en")}, ${megabytes.toFixed(0)} MB`,
    task.rival.run ? `\`${task.rival.name}\`` : `(\`${task.rival.name}\` was not run)`,
    targets[size] ? `${targets[size]}×` : "",
    ...cells,
    rounds.length,
  ]);
}

try {
  console.log(`${cpus().length} × ${cpus()[0].model}\n`);
  printHead(["Task", "Skills", "Against", "Target", ...nodes.map(({ title }) => title), "Runs"]);
  for (const size of options.sizes?.split(",").map(Number) ?? [1, 100, 500, 1000]) {
    const rows = Object.entries(ROWS).filter(
      ([name, { targets }]) =>
        (options.sizes || size in targets) && (options.only?.split(",").includes(name) ?? true),
    );
    if (rows.length === 0) continue;
    const library = fresh(join(scratch, "library")).cwd;
    // The one skill is always the generated one, a few pages of text and shell commands.
    const folder = size > 1 && options.folder && resolve(options.folder);
    const { bytes } = layOut(join(library, "skills"), size, folder);
    const tasks = tasksFor(scratch, library, size);
    for (const [name, row] of rows) compare(row, tasks[name], size, bytes / 1e6);
  }
} finally {
  fs.rmSync(scratch, { recursive: true, force: true });
}
