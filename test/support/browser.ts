import { once } from "node:events";
import type { Browser, Page } from "playwright-core";
import { afterAll, beforeAll, describe, expect, onTestFinished } from "vitest";
import { CHROMIUM, launchChromium, NO_CHROMIUM } from "./chromium.mjs";
import type { sandbox } from "./sandbox.js";

type Sandbox = ReturnType<typeof sandbox>;

const VIEWPORT = { width: 1280, height: 720 };

let browser: Browser;
let sharedTab: Page;

/** Skipped, aloud, without Chromium. With SKILLBERTH_SKIP_NOTHING set, that fails instead. */
export function inBrowser(title: string, tests: () => void) {
  const isSkipped = !CHROMIUM && !process.env.SKILLBERTH_SKIP_NOTHING;
  if (isSkipped) process.stderr.write(`Skipped the browser tests of ${title}: ${NO_CHROMIUM}.\n`);
  describe.skipIf(isSkipped)(title, () => {
    beforeAll(async () => {
      browser = await launchChromium();
      sharedTab = await browser.newPage({ viewport: VIEWPORT, reducedMotion: "reduce" });
    });
    afterAll(() => browser?.close());
    tests();
  });
}

/** Starts `skillberth board`, and stops it when the test ends. */
export async function serve({ start }: Sandbox, ...args: string[]) {
  const child = start(["board", "--port", "0", ...args]);
  const ended = once(child, "close");
  onTestFinished(async () => {
    child.kill();
    await ended;
  });
  const [printed] = await Promise.race([once(child.stdout, "data"), ended]);
  return { url: String(printed).trim(), child, ended };
}

/**
 * The tab that all tests share, since opening one costs more than most tests do. With `apart` it
 * is a new one, with storage of its own. The test fails on any script error, policy violation or
 * request to another origin.
 */
export async function openTab(url: string, { apart = false } = {}): Promise<Page> {
  const page = apart ? await (await browser.newContext()).newPage() : sharedTab;
  const faults: string[] = [];
  page.setDefaultTimeout(60_000);
  page.on("pageerror", (error) => faults.push(String(error)));
  page.on("console", (message) => {
    if (/Content.Security.Policy|Trusted/i.test(message.text())) faults.push(message.text());
  });
  page.on("request", (request) => {
    if (new URL(request.url()).origin !== new URL(url).origin) faults.push(request.url());
  });
  onTestFinished(async () => {
    const found = [...faults];
    await (apart ? page.context().close() : clear(page));
    expect(found).toEqual([]);
  });
  await page.goto(url);
  return page;
}

/** A later board may get the same port, and with it the storage. */
async function clear(page: Page) {
  await page.evaluate("localStorage.clear(), sessionStorage.clear()");
  await visit(page, "/static/nothing");
  for (const event of ["pageerror", "console", "request"]) page.removeAllListeners(event);
  await page.setViewportSize(VIEWPORT);
}

/** Loads another address of the board that is open. */
export function visit(page: Page, path: string) {
  return page.goto(new URL(path, page.url()).href);
}

/** For what follows the disk, and so takes a moment. */
export function eventually<T>(read: () => T | Promise<T>) {
  return expect.poll(read, { timeout: 60_000, interval: 100 });
}
