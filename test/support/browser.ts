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
      sharedTab = await (
        await browser.newContext({ viewport: VIEWPORT, reducedMotion: "reduce" })
      ).newPage();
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
 * The tab that all tests share, since opening one costs more than most tests do. The test fails
 * on any script error, policy violation or request to another origin.
 */
export async function openTab(url: string): Promise<Page> {
  const page = sharedTab;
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
    await clear(page);
    expect(found).toEqual([]);
  });
  await page.goto(url);
  return page;
}

/** A later board may get the same port, and with it the storage. */
async function clear(page: Page) {
  await page.evaluate("localStorage.clear(), sessionStorage.clear()");
  await page.goto(new URL("/static/nothing", page.url()).href);
  for (const event of ["pageerror", "console", "request"]) page.removeAllListeners(event);
  await page.setViewportSize(VIEWPORT);
}

/** Goes to another address of the board that is open, as a link would, which is cheaper than a load. */
export async function visit(page: Page, path: string) {
  // By way of an empty page, or one that is open already would not be read again.
  for (const address of ["/nowhere", path]) {
    await page.evaluate((href) => {
      const link = Object.assign(document.body.appendChild(document.createElement("a")), { href });
      link.click();
      link.remove();
    }, address);
  }
}

/** For what follows the disk, and so takes a moment. */
export function eventually<T>(read: () => T | Promise<T>) {
  return expect.poll(read, { timeout: 60_000, interval: 100 });
}
