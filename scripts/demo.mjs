// Takes the skills in examples/ from their author to an agent, in a folder that is removed again.
// An argument names the program to run in place of this checkout's.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const program = resolve(process.argv[2] ?? join(root, "bin", "skillberth.js"));
const scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "skillberth-demo-")));
const [author, user, home] = ["author", "user", "home"].map((name) => join(scratch, name));
const { PATH, SystemRoot, TERM } = process.env;
const env = { PATH, SystemRoot, TERM, HOME: home, USERPROFILE: home, USER: "demo" };

function step(title) {
  console.log(`\n# ${title}`);
}

function skillberth(cwd, args, expected = 0) {
  console.log(
    `$ skillberth ${args.map((word) => (word.includes(" ") ? `"${word}"` : word)).join(" ")}`,
  );
  const stdio = ["ignore", "inherit", "inherit"];
  const { status } = spawnSync(process.execPath, [program, ...args], {
    cwd,
    env,
    stdio,
  });
  if (status !== expected) throw new Error(`That ended with status ${status}, not ${expected}.`);
}

try {
  fs.cpSync(join(root, "examples"), author, { recursive: true });
  fs.mkdirSync(join(user, ".skillberth"), { recursive: true });
  fs.mkdirSync(home);
  const registry = ["--registry", "../registry"];
  const install = ["install", "release-manager", ...registry, "-a", "claude-code"];

  step("An author adds a skill to the examples, and checks them all");
  skillberth(author, ["create", "hello", "--description", "Greets a new colleague."]);
  skillberth(author, ["validate", "--profile", "standard"]);

  step("Export gathers what a skill needs from outside its folder");
  skillberth(author, ["export", "telegram"]);
  skillberth(author, ["verify", "telegram-1.0.0.zip"]);

  step("Publishing puts each changed skill in a registry of plain files");
  skillberth(author, ["publish", ...registry]);

  step("In another project these bytes are a stranger's, so the install is refused");
  skillberth(user, install, 3);

  step("A review of those exact bytes lets them in");
  skillberth(user, ["approve", "release-manager", ...registry, "--reason", "Read all of it"]);
  skillberth(user, install);

  step("The author releases again, and the installed copy is known to be behind");
  skillberth(author, ["bump", "release-manager", "minor", "-m", "Ready for the next release"]);
  skillberth(author, ["publish", ...registry]);
  skillberth(user, ["version", "release-manager"]);

  step("New bytes need a new review, of the change alone");
  skillberth(user, ["update", "-y", "--approve", "--reason", "Only the version changed"]);
  skillberth(user, ["audit"]);
  console.log("\nThe demo is complete. It changed nothing outside its own scratch folder.");
} finally {
  fs.rmSync(scratch, { recursive: true, force: true });
}
