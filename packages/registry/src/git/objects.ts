import { once } from "node:events";
import { unsafe } from "@skillberth/schema";
import { type Repository, startGit } from "./run.js";

export interface ObjectReader {
  /** The committed bytes of each object: no filter, attribute or line ending setting applies. */
  read(ids: readonly string[]): Promise<Map<string, Buffer>>;
  close(): Promise<void>;
}

/** One `git cat-file` serves every read, since starting git costs more than reading a skill. */
export function openObjects(repository: Repository): ObjectReader {
  const child = startGit(repository, ["cat-file", "--batch"]);
  const ended = once(child, "close").catch(() => {});
  const chunks: AsyncIterator<Buffer> = child.stdout[Symbol.asyncIterator]();
  child.stdin.on("error", () => {});
  child.stderr.resume();
  let pending: Buffer = Buffer.alloc(0);
  let queue: Promise<unknown> = Promise.resolve();

  const damaged = (): Error =>
    unsafe(
      "git-failed",
      `The cached copy of ${repository.source.location} is damaged.`,
      `Delete ${repository.folder} and try again.`,
    );

  const fill = async (length: number): Promise<void> => {
    const parts = [pending];
    for (let held = pending.length; held < length; ) {
      const { done, value } = await chunks.next();
      if (done) throw damaged();
      parts.push(value);
      held += value.length;
    }
    if (parts.length > 1) pending = Buffer.concat(parts);
  };

  const next = async (id: string): Promise<Buffer> => {
    while (!pending.includes("\n")) await fill(pending.length + 1);
    const start = pending.indexOf("\n") + 1;
    const [answered, type, size] = pending.toString("latin1", 0, start - 1).split(" ");
    if (answered !== id || type !== "blob") throw damaged();
    const end = start + Number(size);
    await fill(end + 1);
    const bytes = pending.subarray(start, end);
    pending = pending.subarray(end + 1);
    return bytes;
  };

  const readAll = async (ids: ReadonlySet<string>): Promise<Map<string, Buffer>> => {
    const contents = new Map<string, Buffer>();
    child.stdin.write([...ids].map((id) => `${id}\n`).join(""));
    for (const id of ids) contents.set(id, await next(id));
    return contents;
  };

  return {
    read(ids) {
      const contents = queue.then(() => readAll(new Set(ids)));
      // After a failure the stream's position is unknown, so later reads fail with it.
      queue = contents.then(() => {});
      queue.catch(() => {});
      return contents;
    },
    async close() {
      child.stdout.destroy();
      child.stdin.end();
      await ended;
    },
  };
}
