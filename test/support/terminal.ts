// The built command line on a real pseudo-terminal, with an emulator's screen to read it from.
import { spawn } from "node:child_process";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import xterm from "@xterm/headless";
import { onTestFinished, vi } from "vitest";
import { needed } from "./programs.js";
import { CLI, type RunOptions, type sandbox } from "./sandbox.js";

export const KEYS = {
  enter: "\r",
  space: " ",
  escape: "\x1b",
  up: "\x1b[A",
  down: "\x1b[B",
  right: "\x1b[C",
  left: "\x1b[D",
  clearLine: "\x15",
  ctrlC: "\x03",
};

const RELAY = join(import.meta.dirname, "terminal.py");
const PATIENCE = { timeout: 30_000, interval: 10 };

export function inTerminal(
  box: Pick<ReturnType<typeof sandbox>, "project" | "env">,
  args: string[],
  { cwd = box.project, env, columns = 80, rows = 24 }: RunOptions & Size = {},
) {
  const command = [RELAY, `${columns}`, `${rows}`, process.execPath, CLI, ...args];
  const relay = spawn(needed("python3"), command, {
    cwd,
    env: { ...box.env, TERM: "xterm-256color", ...env },
    stdio: ["pipe", "pipe", "inherit"],
  });
  const size = { cols: columns, rows, scrollback: 100_000 };
  const emulator = new xterm.Terminal({ ...size, allowProposedApi: true });
  const drawn = () => new Promise<void>((resolve) => emulator.write("", resolve));
  let raw = "";
  let answered = 0;
  relay.stdin.on("error", () => {});
  relay.stdout.setEncoding("utf8").on("data", (chunk) => {
    raw += chunk;
    emulator.write(chunk);
  });
  const ended = new Promise<number | null>((resolve) => relay.on("close", resolve));
  onTestFinished(async () => {
    relay.stdin.end();
    await ended;
  });

  const rowsShown = () => {
    const { active } = emulator.buffer;
    return Array.from({ length: active.length }, (_, index) => active.getLine(index));
  };
  const screen = () =>
    rowsShown()
      .map((row) => row.translateToString(true))
      .join("\n")
      .trimEnd();

  /** Waits for something to be printed since the last key. Returns the screen. */
  const waitFor = async (wanted: string | RegExp) => {
    await vi.waitFor(() => {
      const fresh = stripVTControlCharacters(raw.slice(answered));
      if (typeof wanted === "string" ? fresh.includes(wanted) : wanted.test(fresh)) return;
      throw new Error(`${wanted} was not printed. The screen:\n${screen()}`);
    }, PATIENCE);
    await drawn();
    return screen();
  };

  const press = (...keys: string[]) => {
    answered = raw.length;
    relay.stdin.write(keys.join(""));
  };

  return {
    waitFor,
    press,
    /** Waits for a prompt, then types. Returns the screen as it was before the keys. */
    async answer(prompt: string | RegExp, ...keys: string[]) {
      const shown = await waitFor(prompt);
      press(...keys);
      return shown;
    },
    /** What a person sees, and could scroll back to. */
    screen,
    /** The rows that were too wide, so that the terminal had to break them. */
    overflowing: () =>
      rowsShown()
        .filter((_, index, all) => all[index + 1]?.isWrapped)
        .map((row) => row.translateToString(true)),
    /** Every byte that was printed, escape sequences included. */
    raw: () => raw,
    /** Waits for the command to end, and returns its exit status. */
    async exit() {
      const status = await ended;
      await drawn();
      return status;
    },
  };
}

interface Size {
  columns?: number;
  rows?: number;
}
