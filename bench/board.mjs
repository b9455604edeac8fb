// node bench/board.mjs [--size 10000] [--folder REAL_SKILLS] [--runs 3]
// Times the board in Chromium, and exits 1 if a figure misses its target.
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { launchChromium } from "../test/support/chromium.mjs";
import { layOut } from "./skills.mjs";

const { values: options } = parseArgs({
  options: {
    size: { type: "string", default: "10000" },
    runs: { type: "string", default: "3" },
    folder: { type: "string" },
  },
});
const CLI = fileURLToPath(new URL("../bin/skillberth.js", import.meta.url));
const TARGETS = { screen: 2000, search: 100 };
// Typed a letter at a time. The generated skills share few words, so most of these match them all.
const QUERIES = ["deploy", "review the database", "invoice-42", "nothing matches this"];

/** In the page: from a keystroke to the frame after its results are in place. */
function timeKeystroke(text) {
  return new Promise((resolve) => {
    const start = performance.now();
    const observer = new MutationObserver(() => {
      const answered = document.querySelector("[data-answers]")?.dataset.answers ?? "";
      if (new URLSearchParams(answered.split("?")[1]).get("q") !== text) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
    });
    observer.observe(document.body, { subtree: true, childList: true, attributes: true });
    const input = document.getElementById("search");
    input.value = text;
    input.dispatchEvent(new Event("input"));
  });
}

async function visit(browser, { cwd, home }) {
  const page = await browser.newPage();
  const started = performance.now();
  const child = spawn(process.execPath, [CLI, "board", "--port", "0"], {
    cwd,
    env: { PATH: process.env.PATH, HOME: home },
    stdio: ["ignore", "pipe", "ignore"],
  });
  const ended = once(child, "close");
  try {
    const [url] = await once(child.stdout, "data");
    const firstScreen = async (address) => {
      await page.goto(address, { waitUntil: "commit", timeout: 0 });
      await page.waitForFunction(() => document.querySelector(".skills .name"), null, {
        timeout: 0,
      });
    };
    await firstScreen(String(url).trim());
    const fromCommand = performance.now() - started;

    // At once, while the board is still reading every skill's files in the background.
    const searches = [];
    for (const query of QUERIES) {
      for (let length = 1; length <= query.length; length++) {
        searches.push(await page.evaluate(timeKeystroke, query.slice(0, length)));
      }
    }
    const opened = performance.now();
    await firstScreen(String(url).trim());
    return { fromCommand, fromOpening: performance.now() - opened, searches };
  } finally {
    await page.close();
    child.kill();
    await ended;
  }
}

const scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "skillberth-bench-")));
const place = { cwd: join(scratch, "project"), home: join(scratch, "home") };
const browser = await launchChromium();
try {
  fs.mkdirSync(join(place.cwd, ".skillberth"), { recursive: true });
  fs.mkdirSync(place.home);
  const { files } = layOut(join(place.cwd, "skills"), Number(options.size), options.folder);
  const cold = await visit(browser, place);
  const warm = [];
  while (warm.length < Number(options.runs)) warm.push(await visit(browser, place));

  const at = (share, times) =>
    times.toSorted((a, b) => a - b)[Math.floor(share * (times.length - 1))];
  const searches = warm.flatMap((run) => run.searches);
  const figures = [
    [
      "First screen, from starting the command",
      at(
        0.5,
        warm.map((run) => run.fromCommand),
      ),
      TARGETS.screen,
    ],
    [
      "First screen, from opening the address",
      at(
        0.5,
        warm.map((run) => run.fromOpening),
      ),
      TARGETS.screen,
    ],
    ["First screen, with the index still to build", cold.fromCommand],
    [`Search, median of ${searches.length} keystrokes`, at(0.5, searches), TARGETS.search],
    ["Search, 95th percentile", at(0.95, searches), TARGETS.search],
    ["Search, slowest", at(1, searches)],
  ];
  console.log(`${options.size} skills, ${files} files; ${cpus().length} × ${cpus()[0]?.model}\n`);
  console.log("| | ms | Target |\n|---|--:|--:|");
  for (const [label, time, target] of figures) {
    console.log(`| ${label} | ${Math.round(time)} | ${target ?? ""} |`);
    if (time > target) process.exitCode = 1;
  }
} finally {
  await browser.close();
  fs.rmSync(scratch, { recursive: true, force: true });
}
