// Brings a fresh clone to a built state. `--cli` builds only the two programs.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const env = {
  ...process.env,
  PATH: `${join(root, "node_modules", ".bin")}${delimiter}${process.env.PATH}`,
  TURBO_TELEMETRY_DISABLED: "1",
  TURBO_NO_UPDATE_NOTIFIER: "1",
};

// An outer `npm install -g` would otherwise send the inner install to the global prefix.
for (const setting of ["global", "prefix", "location", "install_links"]) {
  delete env[`npm_config_${setting}`];
}

function run(command) {
  const stdio = ["ignore", process.stderr, process.stderr];
  const { status } = spawnSync(command, { cwd: root, env, stdio, shell: true });
  if (status !== 0) process.exit(status ?? 1);
}

if (!existsSync(join(root, "node_modules", "turbo"))) run("npm ci --ignore-scripts --include=dev");
const tasks = process.argv.includes("--cli")
  ? "build --filter=skillberth --filter=create-skillberth"
  : "build declarations";
run(`turbo run ${tasks} --output-logs=errors-only`);
