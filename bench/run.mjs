// npm run bench -- [--sizes 100,1000,10000] [--folder REAL_SKILLS] [--runs 3,3,1] [--only list,vet]
// Each task is timed as a whole process, in turn with what it is compared to.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { isInstalled, measure, summarise } from "./measure.mjs";
import { layOut } from "./skills.mjs";

const text = (fallback) => ({ type: "string", ...(fallback && { default: fallback }) });
const { values: options } = parseArgs({
  options: { sizes: text("100,1000,10000"), runs: text("3,3,1"), folder: text(), only: text() },
});
const CLI = [process.execPath, fileURLToPath(new URL("../bin/skillberth.js", import.meta.url))];
const START_UP_RUNS = 41;
/** With 10,000 skills it runs for more than five minutes. */
const MOST_FOR_SKILLS_ADD = 2000;
// Peers may send telemetry, so they get no network where the system can arrange that.
const OFFLINE = spawnSync("unshare", ["-rn", "true"]).status === 0 ? ["unshare", "-rn"] : [];
const scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "skillberth-bench-")));

/** An empty project and home folder, in place of any earlier ones of that name. */
function fresh(name) {
  const [cwd, home] = [join(scratch, name, "project"), join(scratch, name, "home")];
  fs.rmSync(join(scratch, name), { recursive: true, force: true });
  fs.mkdirSync(join(cwd, ".skillberth"), { recursive: true });
  fs.mkdirSync(home);
  // Otherwise this run would pay for writing out what the last one left in memory.
  spawnSync("sync");
  return { cwd, home };
}

/** For each task: how to run it once, and how to run what it is compared to. */
function tasksFor(library, size) {
  const skills = join(library, "skills");
  const ours = (args, place, statuses) => measure([...CLI, ...args], { ...place, statuses });
  const shell = (script, place) => measure(["sh", "-c", script, "sh", skills], place);
  const peer = (name, args, place) =>
    isInstalled(name) && (() => measure([...OFFLINE, name, ...args], place()));
  const inLibrary = () => ({ ...fresh("own"), cwd: library });
  const node = () => measure([process.execPath, "-e", "0"], { ...fresh("floor"), memory: false });
  const hashing = () => shell('find "$1" -type f -print0 | xargs -0 sha256sum', fresh("floor"));
  const copying = () => shell('cp -r "$1" copy', fresh("floor"));
  const skillsAdd =
    size <= MOST_FOR_SKILLS_ADD &&
    peer("skills", ["add", skills, "-s", "*", "-a", "claude-code", "-y"], () => fresh("peer"));

  // Exit status 3: policy refuses the few real skills that vetting blocks, and installs the rest.
  const install = (place) => {
    fs.writeFileSync(
      join(place.cwd, ".skillberth/sources.json"),
      JSON.stringify({ sources: [library] }),
    );
    return ours(["install", library, "-s", "*", "-a", "claude-code", "-y"], place, [0, 3]);
  };
  let installed;
  const withInstalled = () => {
    if (installed) return installed;
    installed = fresh("installed");
    install(installed);
    ours(["list"], installed);
    return installed;
  };
  const restore = () => {
    fs.rmSync(join(withInstalled().cwd, ".claude"), { recursive: true });
    spawnSync("sync");
    return ours(["install", "--frozen"], installed);
  };

  return {
    validate: [() => ours(["validate", skills], inLibrary(), [0, 1]), { sha256sum: hashing }],
    export: [
      () => ours(["export", "--all", "-o", join(scratch, "own", "out")], inLibrary(), [0, 1, 4]),
      {
        "zip -r":
          isInstalled("zip") &&
          (() =>
            shell(
              'out=$PWD; cd "$1"; for s in *; do zip -qr "$out/$s.zip" "$s"; done',
              fresh("floor"),
            )),
      },
    ],
    vet: [() => ours(["vet", library], fresh("own"), [0, 1]), { sha256sum: hashing }],
    install: [
      () => install(fresh("own")),
      {
        "cp -r": copying,
        "skills add": skillsAdd,
        "openskills install": peer("openskills", ["install", skills, "-y"], () => fresh("peer")),
      },
    ],
    list: [
      () => ours(["list"], withInstalled()),
      {
        "openskills list": peer("openskills", ["list"], withInstalled),
        "skills ls": peer("skills", ["ls", "--json"], withInstalled),
      },
    ],
    search: [() => ours(["search", "review"], withInstalled()), { "node -e 0": node }],
    restore: [restore, { "cp -r": copying, "skills add": skillsAdd }],
  };
}

function compare(label, [task, others], runs, previous) {
  const rivals = Object.entries(others).filter(([, run]) => run);
  const rounds = Array.from({ length: runs }, () => [task(), ...rivals.map(([, run]) => run())]);
  const column = (index) => summarise(rounds.map((round) => round[index]));
  const { seconds, megabytes } = column(0);
  const ratios = rivals.map(
    ([name], index) => `${(seconds / column(index + 1).seconds).toFixed(2)}× ${name}`,
  );
  const growth = previous ? `${(seconds / previous).toFixed(1)}×` : "";
  console.log(
    `| ${label} | ${seconds.toFixed(3)} | ${megabytes ? megabytes.toFixed(0) : ""} | ${growth} | ${ratios.join(", ")} |`,
  );
  return seconds;
}

try {
  const wanted = (name) => options.only?.split(",").includes(name) ?? true;
  const head = "\n| Task | Seconds | Peak MB | Growth | Against |\n|---|---|---|---|---|";
  console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0].model}`);
  if (wanted("start-up")) {
    const place = { ...fresh("own"), memory: false };
    const floor = { "node -e 0": () => measure([process.execPath, "-e", "0"], place) };
    console.log(head);
    compare("start-up", [() => measure([...CLI, "--version"], place), floor], START_UP_RUNS);
  }

  const previous = {};
  const runsBySize = options.runs.split(",").map(Number);
  for (const [index, size] of options.sizes.split(",").map(Number).entries()) {
    const runs = runsBySize[index] ?? runsBySize.at(-1);
    const library = fresh("library").cwd;
    const { files, bytes } = layOut(
      join(library, "skills"),
      size,
      options.folder && resolve(options.folder),
    );
    console.log(
      `\n${size} skills: ${files} files, ${(bytes / 1e6).toFixed(0)} MB, median of ${runs}\n${head}`,
    );
    for (const [name, task] of Object.entries(tasksFor(library, size)).filter(([name]) =>
      wanted(name),
    )) {
      previous[name] = compare(name, task, runs, previous[name]);
    }
  }
} finally {
  fs.rmSync(scratch, { recursive: true, force: true });
}
