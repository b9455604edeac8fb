import { leavePosition, returnToPosition } from "./position.js";
import { Store, useStore } from "./store.js";

export { reviewPath, skillPath, withQuery } from "../../src/wire.js";

const address = new Store(location.href);

addEventListener("popstate", () => {
  leavePosition();
  address.set(location.href);
  returnToPosition();
});
addEventListener("click", (event) => {
  const link = event.target instanceof Element ? event.target.closest("a") : null;
  const href = link?.getAttribute("href");
  const isPlain = !(event.metaKey || event.ctrlKey || event.shiftKey || event.altKey);
  if (!href?.startsWith("/") || !isPlain || event.defaultPrevented) return;
  event.preventDefault();
  navigate(href);
});

export function navigate(href: string, { replace = false } = {}): void {
  if (replace) history.replaceState(history.state, "", href);
  else {
    leavePosition();
    history.pushState(null, "", href);
    returnToPosition();
  }
  address.set(location.href);
}

export interface Route {
  path: string[];
  query: Record<string, string | undefined>;
}

export function useRoute(): Route {
  useStore(address);
  const path = location.pathname.split("/").filter(Boolean).map(decode);
  return { path, query: Object.fromEntries(new URLSearchParams(location.search)) };
}

export function decode(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
