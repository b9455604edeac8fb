import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const NAMES = ["chromium", "chromium-browser", "chromium.exe"];
const QUIET = `--disable-gpu --disable-quic --no-first-run --disable-background-networking
--disable-component-update --disable-sync --disable-software-rasterizer --in-process-gpu
--disable-site-isolation-trials --renderer-process-limit=1`.split(/\s+/);

/** CHROMIUM_PATH, else the first Chromium on PATH. No browser is ever downloaded. */
export const CHROMIUM =
  process.env.CHROMIUM_PATH ||
  (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => NAMES.map((name) => join(folder, name)))
    .find(existsSync);

export const NO_CHROMIUM = "Chromium is not on PATH, and CHROMIUM_PATH is not set";

export async function launchChromium() {
  if (!CHROMIUM) throw new Error(`${NO_CHROMIUM}.`);
  const { chromium } = await import("playwright-core");
  return chromium.launch({ executablePath: CHROMIUM, args: QUIET });
}
