// The entry point of the vetting thread. It is built as vet-worker.js, beside the code that starts it.
import type { SkillTree } from "@skillberth/bundle";
import { answerJobs, asBuffer } from "@skillberth/workspace";
import { type VetOptions, vetTree } from "../vet.js";

answerJobs((options: VetOptions) => (tree: SkillTree) => {
  const files = tree.files.map((file) => ({ ...file, bytes: asBuffer(file.bytes) }));
  return vetTree({ ...tree, files }, options);
});
