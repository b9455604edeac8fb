// V8's flags hold for the whole process, so a program may set them and a library may not. Each is
// set as late as it can be: from then on V8 takes no cached code, ours or Node's.
import { channel, subscribe } from "node:diagnostics_channel";

export function tuneForBatch(skills: number): void {
  // Vetting and export have hundreds of warm functions and few hot ones. Left alone, Node 20 spends
  // a third of a large batch optimising them all, once for each thread, on the cores that the
  // threads need, and most of that on inlining. Later versions have a cheap middle tier.
  if (skills >= 20 && process.versions.v8.startsWith("11.3."))
    setFlags("--interrupt-budget=500000", "--no-turbo-inlining");
  // What is kept of a large batch is most of the heap, which V8 would let grow fourfold.
  if (skills >= 500) setFlags("--heap-growing-percent=40");
}

/**
 * Optimising a large grammar can cost V8 a second and half a gigabyte, which few runs win back.
 * Each thread calls this, since any may be the first to load one.
 */
export function leaveGrammarsUnoptimised(): void {
  subscribe("skillberth:grammars:loading", () =>
    setFlags("--liftoff-only", "--no-wasm-dynamic-tiering", "--no-wasm-tier-up"),
  );
}

function setFlags(...flags: string[]): void {
  channel("skillberth:flags:changing").publish({});
  const v8 = process.getBuiltinModule("node:v8");
  for (const flag of flags) v8.setFlagsFromString(flag);
}
