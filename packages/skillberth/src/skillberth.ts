#!/usr/bin/env node
import { version } from "../package.json";

// Scripts ask for the version often, so it is answered before anything else loads.
if (process.argv.length === 3 && process.argv[2] === "--version") {
  process.stdout.write(`${version}\n`);
} else {
  const { main } = await import("./cli/main.js");
  process.exitCode = await main(process.argv.slice(2));
}
