import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { vi } from "vitest";

export const WRITES = ["renameSync", "writeFileSync", "mkdirSync", "rmSync"] as const;

/** Makes calls of `fs` fail with the code that `fault` returns, until `heal`. */
export function inject(
  names: readonly ((typeof WRITES)[number] | "symlinkSync" | "linkSync" | "readFileSync")[],
  fault: (...args: unknown[]) => string | false,
) {
  for (const name of names) {
    const real = fs[name] as (...args: unknown[]) => unknown;
    vi.spyOn(fs, name).mockImplementation(((...args: unknown[]) => {
      const code = fault(...args);
      if (code) throw Object.assign(new Error(code), { code, syscall: name });
      return real(...args);
    }) as never);
  }
  syncBuiltinESMExports();
}

export function heal() {
  vi.restoreAllMocks();
  syncBuiltinESMExports();
}

/** Runs `work` as if its process died at the first write that `isLast` picks: no tidying up follows. */
export async function crash(work: () => Promise<unknown>, isLast: (...args: unknown[]) => boolean) {
  let dead = false;
  inject(WRITES, (...args) => {
    dead ||= isLast(...args);
    // The process lives on, so its ticket has to go, or it would be waited for.
    return dead && !String(args[0]).includes(".mutex") && "EIO";
  });
  try {
    await work();
  } catch (error) {
    if (!dead) throw error;
  } finally {
    heal();
  }
  return dead;
}
