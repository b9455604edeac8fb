const LOOKAHEAD = 24;
/** Past this many bytes of buffers in the process, items are taken one at a time. */
const CROWDED = 192 * 1024 * 1024;

/**
 * Maps in order, with a few items begun early: enough to keep the vetter's threads and the
 * network busy, few enough that memory does not grow with the list.
 */
export async function* mapAhead<Item, Result>(
  items: readonly Item[],
  work: (item: Item) => Promise<Result>,
): AsyncGenerator<[Item, PromiseSettledResult<Result>]> {
  const begun: Promise<PromiseSettledResult<Result>[]>[] = [];
  const hasRoom = (): boolean =>
    begun.length < LOOKAHEAD && process.memoryUsage().arrayBuffers < CROWDED;
  let next = 0;
  try {
    for (const item of items) {
      while (next < items.length && (begun.length === 0 || hasRoom())) {
        begun.push(Promise.allSettled([work(items[next++] as Item)]));
      }
      const [result] = (await begun.shift()) ?? [];
      yield [item, result as PromiseSettledResult<Result>];
    }
  } finally {
    // The caller is about to close what these still use.
    await Promise.all(begun);
  }
}
