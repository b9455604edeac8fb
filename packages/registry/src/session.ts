import { join } from "node:path";
import type { SourceOptions } from "./sources/source.js";

/** What the fetches of one command share. */
export interface Session {
  readonly options: SourceOptions;
  readonly cacheDir: string;
  /** Does a piece of work once for each key. A failure is remembered too. */
  once<T>(key: readonly unknown[], work: () => Promise<T>): Promise<T>;
  onClose(release: () => void | Promise<void>): void;
  close(): Promise<void>;
}

export function openSession(options: SourceOptions): Session {
  const results = new Map<string, Promise<unknown>>();
  const releases: (() => void | Promise<void>)[] = [];
  return {
    options,
    cacheDir: join(options.workspace.user.stateDir, "cache"),
    once<T>(key: readonly unknown[], work: () => Promise<T>): Promise<T> {
      const text = JSON.stringify(key);
      if (!results.has(text)) results.set(text, work());
      return results.get(text) as Promise<T>;
    },
    onClose: (release) => void releases.push(release),
    async close() {
      results.clear();
      for (const release of releases.splice(0).reverse()) await release();
    },
  };
}

export async function withSession<T>(
  options: SourceOptions,
  work: (session: Session) => Promise<T>,
): Promise<T> {
  const session = openSession(options);
  try {
    return await work(session);
  } finally {
    await session.close();
  }
}
