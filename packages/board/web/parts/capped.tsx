import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { count } from "../core/words.js";

/** The first items of a long list, and a button for the rest. */
export function useCapped<T>(items: readonly T[], limit: number): [readonly T[], VNode | null] {
  const [isWhole, setWhole] = useState(false);
  if (isWhole || items.length <= limit + 1) return [items, null];
  return [
    items.slice(0, limit),
    <button key="more" type="button" class="more" onClick={() => setWhole(true)}>
      Show the other {count(items.length - limit)}
    </button>,
  ];
}
