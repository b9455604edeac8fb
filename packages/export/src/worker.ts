// The entry point of an export thread. It is built as export-worker.js, beside the code that starts it.
import { sizeOf } from "@skillberth/bundle";
import { answerJobs, openWorkspace, type Surroundings } from "@skillberth/workspace";
import { Renderer, type SeparateRequest } from "./renderer.js";

export interface ThreadSetup {
  surroundings: Omit<Surroundings, "now">;
  request: SeparateRequest;
}

const MAX_SKILL_BYTES = 8 * 1024 * 1024;

// Null leaves a skill to the main thread: an error would lose its class on the way there, and only
// that thread knows how much is held in memory.
answerJobs(({ surroundings, request }: ThreadSetup) => {
  const renderer = new Renderer(openWorkspace(surroundings), request);
  return async (path: string) => {
    const prepared = await renderer.prepare(path);
    if (prepared.skill && sizeOf(prepared.skill.tree) > MAX_SKILL_BYTES) return null;
    const rendered = await renderer.render(prepared, request.target);
    return rendered.result.error ? null : rendered;
  };
});
