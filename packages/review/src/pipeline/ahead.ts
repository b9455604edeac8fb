/** Enough to keep the vetter's threads and the network busy. */
const MOST_AT_ONCE = 24;
/** Results wait for their turn, so that one slow item does not idle the other threads. */
const MOST_AHEAD = 64;
/** Past this many bytes of buffers in the process, items are taken one at a time. */
const CROWDED = 192 * 1024 * 1024;
/** Asking can take a millisecond, and little can be read in this time. */
const LOOK_EVERY_MS = 75;

interface Begun<Result> {
  settled: Promise<void>;
  result?: PromiseSettledResult<Result>;
}

/** Maps in order, with some items begun early, though never so many that memory grows with the list. */
export async function* mapAhead<Item, Result>(
  items: readonly Item[],
  work: (item: Item) => Promise<Result>,
): AsyncGenerator<[Item, PromiseSettledResult<Result>]> {
  const begun: Begun<Result>[] = [];
  const isCrowded = memoryGauge();
  let [next, running] = [0, 0];
  let wake = (): void => {};

  const hasRoom = (): boolean =>
    running < MOST_AT_ONCE && begun.length < MOST_AHEAD && !isCrowded();
  const begin = (item: Item): void => {
    running++;
    const one: Begun<Result> = {
      settled: Promise.allSettled([work(item)]).then(([result]) => {
        one.result = result;
        running--;
        wake();
      }),
    };
    begun.push(one);
  };
  const firstResult = async (): Promise<PromiseSettledResult<Result>> => {
    for (;;) {
      while (next < items.length && (begun.length === 0 || hasRoom())) begin(items[next++] as Item);
      const result = begun[0]?.result;
      if (result) {
        begun.shift();
        return result;
      }
      await new Promise<void>((resolve) => {
        wake = resolve;
      });
    }
  };

  try {
    for (const item of items) yield [item, await firstResult()];
  } finally {
    // The caller is about to close what these still use.
    await Promise.all(begun.map(({ settled }) => settled));
  }
}

function memoryGauge(): () => boolean {
  let [lookedAt, isCrowded] = [0, false];
  return () => {
    if (Math.abs(Date.now() - lookedAt) >= LOOK_EVERY_MS) {
      isCrowded = process.memoryUsage().arrayBuffers >= CROWDED;
      lookedAt = Date.now();
    }
    return isCrowded;
  };
}
