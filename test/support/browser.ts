import { once } from "node:events";
import type { Browser, Page } from "playwright-core";
import { afterAll, beforeAll, describe, expect, onTestFinished } from "vitest";
import { CHROMIUM, launchChromium, NO_CHROMIUM } from "./chromium.mjs";
import type { sandbox } from "./sandbox.js";

type Sandbox = ReturnType<typeof sandbox>;

let browser: Browser;

/** Skipped, aloud, without Chromium. With SKILLBERTH_SKIP_NOTHING set, that fails instead. */
export function inBrowser(title: string, tests: () => void) {
  const isSkipped = !CHROMIUM && !process.env.SKILLBERTH_SKIP_NOTHING;
  if (isSkipped) process.stderr.write(`Skipped the browser tests of ${title}: ${NO_CHROMIUM}.\n`);
  describe.skipIf(isSkipped)(title, () => {
    beforeAll(async () => {
      browser = await launchChromium();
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

/** A new tab. The test fails on any script error, policy violation or request to another origin. */
export async function openTab(url: string): Promise<Page> {
  const context = await browser.newContext({ baseURL: new URL(url).origin });
  const faults: string[] = [];
  context.setDefaultTimeout(60_000);
  context.on("weberror", (error) => faults.push(String(error.error())));
  context.on("console", (message) => {
    if (/Content.Security.Policy|Trusted/i.test(message.text())) faults.push(message.text());
  });
  context.on("request", (request) => {
    if (new URL(request.url()).origin !== new URL(url).origin) faults.push(request.url());
  });
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  const page = await context.newPage();
  await page.goto(url);
  return page;
}

/** For what follows the disk, and so takes a moment. */
export function eventually<T>(read: () => T | Promise<T>) {
  return expect.poll(read, { timeout: 60_000, interval: 100 });
}
