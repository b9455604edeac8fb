// The entry point of a vetting thread. It is built as vet-worker.js, beside the code that starts it.
import { isDeepStrictEqual } from "node:util";
import { answerJobs, asBuffer } from "@skillberth/workspace";
import { type VetOptions, vetChecked } from "../vet.js";
import type { VettingJob } from "./threads.js";

/** Each job brings a copy, and team rules are compiled once for each list. */
let kept: VetOptions = {};

answerJobs(() => ({ tree, options, signatures }: VettingJob) => {
  if (!isDeepStrictEqual(options, kept)) kept = options;
  const files = tree.files.map((file) => ({ ...file, bytes: asBuffer(file.bytes) }));
  return vetChecked({ ...tree, files }, signatures, kept);
});
