// What the benchmark times, and what each task is compared to.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { CLI, measure, onPath } from "./measure.mjs";

/** With 10,000 skills it runs for more than five minutes. */
const MOST_FOR_SKILLS_ADD = 2000;
// Peers may send telemetry, so they get no network where the system can arrange that.
const OFFLINE = spawnSync("unshare", ["-rn", "true"]).status === 0 ? ["unshare", "-rn"] : [];
const HASH = 'find "$1" -type f -print0 | xargs -0 sha256sum';
const ZIP_EACH = 'out=$PWD; cd "$1"; for s in *; do zip -qr "$out/$s.zip" "$s"; done';

/** An empty project and home folder, in place of any earlier ones there. */
export function fresh(folder) {
  const [cwd, home] = [join(folder, "project"), join(folder, "home")];
  fs.rmSync(folder, { recursive: true, force: true });
  fs.mkdirSync(join(cwd, ".skillberth"), { recursive: true });
  fs.mkdirSync(home);
  // Otherwise this run would pay for writing out what the last one left in memory.
  spawnSync("sync");
  return { cwd, home };
}

/**
 * `run` and `rival.run` each time one process with the given Node. A rival that is `shared` does
 * not depend on which, and one that is not installed has no `run`. `prepare` is not timed.
 */
export function tasksFor(scratch, library, size) {
  const skills = join(library, "skills");
  const empty = (name) => fresh(join(scratch, name));
  // Noting its memory would be a tenth of a short command's time.
  const ours = (node, args, place, statuses) =>
    measure([node, CLI, ...args], { memory: size > 1, ...place, statuses });
  const shell = (name, script, needs = "sh") => ({
    name,
    shared: true,
    run: onPath(needs) && (() => measure(["sh", "-c", script, "sh", skills], empty("floor"))),
  });
  const inLibrary = () => ({ ...empty("own"), cwd: library });

  // Exit status 3: policy refuses the few real skills that vetting blocks, and installs the rest.
  const install = (node, place) => {
    const sources = JSON.stringify({ sources: [library] });
    fs.writeFileSync(join(place.cwd, ".skillberth/sources.json"), sources);
    return ours(node, ["install", library, "-s", "*", "-a", "claude-code", "-y"], place, [0, 3]);
  };
  let project;
  const installed = (node) => {
    if (project) return project;
    project = empty("installed");
    install(node, project);
    return project;
  };
  const listed = (node) => ours(node, ["list"], installed(node));
  const restore = (node) => {
    fs.rmSync(join(installed(node).cwd, ".claude"), { recursive: true });
    spawnSync("sync");
    return ours(node, ["install", "--frozen"], project);
  };
  const briefly = (node) => ({ ...installed(node), memory: false });

  const hashing = shell("sha256sum", HASH);
  const bareNode = {
    name: "node -e 0",
    run: (node) => measure([node, "-e", "0"], { ...empty("floor"), memory: false }),
  };
  const add = [...OFFLINE, "skills", "add", skills, "-s", "*", "-a", "claude-code", "-y"];
  const skillsAdd = {
    name: "skills add",
    // It needs Node 22.20 or later, and takes the one on PATH.
    shared: true,
    run:
      onPath("skills") && size <= MOST_FOR_SKILLS_ADD
        ? () => measure(add, { ...empty("peer"), memory: false })
        : undefined,
  };
  const openskills = onPath("openskills");
  const openskillsList = {
    name: "openskills list",
    run: openskills && ((node) => measure([...OFFLINE, node, openskills, "list"], briefly(node))),
  };

  return {
    version: {
      run: (node) => ours(node, ["--version"], { ...empty("own"), memory: false }),
      rival: bareNode,
    },
    validate: {
      run: (node) => ours(node, ["validate", skills], inLibrary(), [0, 1]),
      rival: hashing,
    },
    export: {
      run: (node) =>
        ours(node, ["export", "--all", "-o", join(scratch, "own", "out")], inLibrary(), [0, 1, 4]),
      rival: shell("zip -r", ZIP_EACH, "zip"),
    },
    vet: { run: (node) => ours(node, ["vet", library], empty("own"), [0, 1]), rival: hashing },
    install: { run: (node) => install(node, empty("own")), rival: skillsAdd },
    restore: {
      prepare: installed,
      run: restore,
      rival: shell("cp -r + sha256sum", `cp -r "$1" copy; ${HASH}`),
    },
    unchanged: {
      prepare: installed,
      run: (node) => ours(node, ["install", "--frozen"], installed(node)),
      rival: hashing,
    },
    audit: {
      prepare: installed,
      run: (node) => ours(node, ["audit"], installed(node), [0, 1]),
      rival: hashing,
    },
    list: {
      prepare: listed,
      run: (node) => ours(node, ["list"], briefly(node)),
      rival: openskillsList,
    },
    search: {
      prepare: listed,
      run: (node) => ours(node, ["search", "review"], briefly(node)),
      rival: bareNode,
    },
  };
}
