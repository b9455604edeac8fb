import { setImmediate } from "node:timers/promises";
import { sizeOf } from "@skillberth/bundle";
import { asBuffer, realPath, ThreadPool, type Workspace } from "@skillberth/workspace";
import { writeArtifacts } from "./output.js";
import { failed, type Rendered, Renderer, type SeparateRequest } from "./renderer.js";
import type { ExportResult } from "./request.js";
import type { ThreadSetup } from "./worker.js";

const IN_FLIGHT = { skills: 64, bytes: 32 * 1024 * 1024 };
/** A thread takes a while to start and warm up, so a small batch is quicker without one. */
const THREAD_FROM_SKILLS = 200;

interface Pending {
  path: string;
  /** Null when a thread has left it undone. */
  rendering: Promise<Rendered | null>;
  bytes: number;
}

/** One output for each skill. Later skills are rendered ahead; all are named and written in order. */
export async function* exportEach(
  workspace: Workspace,
  request: SeparateRequest,
): AsyncGenerator<ExportResult> {
  const { paths, target } = request;
  const renderer = new Renderer(workspace, request);
  const threads = threadsFor(workspace, request);
  const claims = new Map<string, number>();

  /** How many skills have wanted this place, where letter case may not count. */
  const claim = (file: string): number => {
    const count = (claims.get(file.toLowerCase()) ?? 0) + 1;
    claims.set(file.toLowerCase(), count);
    return count;
  };
  const renderNow = async (path: string, copy = 1): Promise<Rendered> =>
    renderer.render(await renderer.prepare(path), target, copy);

  const begin = async (path: string): Promise<Pending> => {
    const thread = threads?.pick();
    if (thread) return { path, rendering: thread.run(path).then(withBuffers), bytes: 0 };
    const prepared = await renderer.prepare(path);
    const rendering = renderer.render(prepared, target);
    return { path, rendering, bytes: prepared.skill ? sizeOf(prepared.skill.tree) : 0 };
  };

  const finish = async ({ path, rendering }: Pending): Promise<ExportResult> => {
    let rendered = (await rendering) ?? (await renderNow(path));
    const usual = rendered.result.file;
    if (usual !== null && usual !== request.output) {
      let copy = claim(usual);
      while (copy > 1) {
        rendered = await renderNow(path, copy);
        const { file } = rendered.result;
        if (file === null || claim(file) === 1) break;
        copy = claim(usual);
      }
    }
    const { artifacts, result } = rendered;
    if (result.error) return result;
    const options = {
      ...request,
      workspace,
      sources: [realPath(path)],
      remember: target !== "bundle",
    };
    return writeArtifacts(artifacts, options).then(
      (backups) => ({ ...result, backups }),
      (error) => failed(result, error),
    );
  };

  const pending: Pending[] = [];
  const isFull = (): boolean =>
    pending.length > IN_FLIGHT.skills ||
    pending.reduce((total, { bytes }) => total + bytes, 0) > IN_FLIGHT.bytes;
  try {
    for (const path of paths) {
      const begun = await begin(path);
      // It is awaited in its turn; until then a rejection must not count as unhandled.
      begun.rendering.catch(() => {});
      pending.push(begun);
      // The threads' answers arrive only between turns of the event loop.
      await setImmediate();
      while (isFull()) yield await finish(pending.shift() as Pending);
    }
    for (const one of pending) yield await finish(one);
  } finally {
    await threads?.close();
  }
}

/** Only for the targets that are one ZIP, which is cheap to pass between threads. */
function threadsFor(
  { cwd, home, env }: Workspace,
  request: SeparateRequest,
): ThreadPool<string, Rendered> | null {
  const isZip = request.target === "bundle" || request.target === "claude-ai";
  if (!isZip || request.paths.length < THREAD_FROM_SKILLS) return null;
  const setup: ThreadSetup = { surroundings: { cwd, home, env: { ...env } }, request };
  return new ThreadPool(new URL("./export-worker.js", import.meta.url), setup);
}

function withBuffers(rendered: Rendered | null): Rendered | null {
  for (const artifact of rendered?.artifacts ?? [])
    artifact.content = asBuffer(artifact.content as Buffer);
  return rendered;
}
