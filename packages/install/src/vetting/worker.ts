// The entry point of the vetting thread. It is built as vet-worker.js, beside the code that starts it.
import { parentPort, workerData } from "node:worker_threads";
import { vetTree } from "@skillberth/vet";
import type { Answer, Job, ThreadData } from "./thread.js";

const { options, backlog } = workerData as ThreadData;

parentPort?.on("message", async ({ id, tree }: Job) => {
  // A Buffer arrives as a plain Uint8Array.
  const files = tree.files.map((file) => {
    const { buffer, byteOffset, byteLength } = file.bytes;
    return { ...file, bytes: Buffer.from(buffer, byteOffset, byteLength) };
  });
  const answer: Answer = { id, report: await vetTree({ ...tree, files }, options) };
  Atomics.sub(backlog, 0, 1);
  parentPort?.postMessage(answer);
});
