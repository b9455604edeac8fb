// node bench/board.mjs [--size 10000] [--folder REAL_SKILLS] [--runs 3] [--files 2000]
// Times the board in Chromium, and exits 1 if a figure misses its target.
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { launchChromium } from "../test/support/chromium.mjs";
import { CLI } from "./measure.mjs";
import { layOut, layOutLarge } from "./skills.mjs";

const { values: options } = parseArgs({
  options: {
    size: { type: "string", default: "10000" },
    runs: { type: "string", default: "3" },
    files: { type: "string", default: "2000" },
    folder: { type: "string" },
  },
});
const TARGETS = { screen: 2000, search: 100, review: 2000 };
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

/** Starts the board, and hands `use` a new tab. */
async function withBoard(browser, { cwd, home }, use) {
  const page = await browser.newPage();
  const started = performance.now();
  const child = spawn(process.execPath, [CLI, "board", "--port", "0"], {
    cwd,
    env: { PATH: process.env.PATH, HOME: home },
    stdio: ["ignore", "pipe", "ignore"],
  });
  const ended = once(child, "close");
  const shows = (selector) =>
    page.waitForFunction((it) => document.querySelector(it) !== null, selector, { timeout: 0 });
  const open = async (address, selector) => {
    const opened = performance.now();
    await page.goto(address, { waitUntil: "commit", timeout: 0 });
    await shows(selector);
    return performance.now() - opened;
  };
  try {
    const url = String((await once(child.stdout, "data"))[0]).trim();
    return await use({ page, url, open, shows, elapsed: () => performance.now() - started });
  } finally {
    await page.close();
    child.kill();
    await ended;
  }
}

async function visitLibrary({ page, url, open, shows, elapsed }) {
  await open(url, ".skills .name");
  const fromCommand = elapsed();
  await shows(".skills .trust");
  const untilTrust = elapsed();

  const searches = [];
  for (const query of QUERIES) {
    for (let length = 1; length <= query.length; length++) {
      searches.push(await page.evaluate(timeKeystroke, query.slice(0, length)));
    }
  }
  return { fromCommand, untilTrust, searches, fromOpening: await open(url, ".skills .name") };
}

/** Until the findings, the index and the first file's text are on the screen. */
async function visitReview({ url, open }) {
  await open(url, ".empty");
  const address = new URL("/review/source?source=./large", url).href;
  return { unvetted: await open(address, ".diff"), vetted: await open(address, ".diff") };
}

function placeIn(folder) {
  const place = { cwd: join(folder, "project"), home: join(folder, "home") };
  fs.mkdirSync(join(place.cwd, ".skillberth"), { recursive: true });
  fs.mkdirSync(place.home);
  return place;
}

const scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "skillberth-bench-")));
const browser = await launchChromium();
try {
  const reviewer = placeIn(join(scratch, "review"));
  layOutLarge(join(reviewer.cwd, "large"), Number(options.files));
  const review = await withBoard(browser, reviewer, visitReview);

  const place = placeIn(join(scratch, "library"));
  const { files } = layOut(join(place.cwd, "skills"), Number(options.size), options.folder);
  const visit = () => withBoard(browser, place, visitLibrary);
  const cold = await visit();
  const warm = [];
  while (warm.length < Number(options.runs)) warm.push(await visit());

  const at = (share, times) =>
    times.toSorted((a, b) => a - b)[Math.floor(share * (times.length - 1))];
  const searches = warm.flatMap((run) => run.searches);
  const fromCommand = warm.map((run) => run.fromCommand);
  const fromOpening = warm.map((run) => run.fromOpening);
  const figures = [
    ["First screen, from starting the command", at(0.5, fromCommand), TARGETS.screen],
    ["First screen, from opening the address", at(0.5, fromOpening), TARGETS.screen],
    ["First screen, with the index still to build", cold.fromCommand, TARGETS.screen],
    ["The same, until trust and search are there", cold.untilTrust],
    [`Review of ${options.files} files, never vetted`, review.unvetted, TARGETS.review],
    ["The same, vetted before", review.vetted, TARGETS.review],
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
