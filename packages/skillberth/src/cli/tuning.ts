import { setFlagsFromString } from "node:v8";

/**
 * Vetting and export have hundreds of warm functions and few hot ones. Left alone, Node 20 spends a
 * third of a large batch optimising them all, once for each thread, on the cores that the threads
 * need. Later versions have a cheap middle tier, and no such flag.
 */
export function optimiseOnlyHotCode(): void {
  if (process.versions.v8.startsWith("11.3.")) setFlagsFromString("--interrupt-budget=500000");
}

/** What is kept of a large batch is most of the heap, which V8 would let grow fourfold. */
export function keepHeapTight(skills: number): void {
  if (skills >= 500) setFlagsFromString("--heap-growing-percent=25");
}
