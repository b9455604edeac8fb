import { Store, useStore } from "./store.js";

type Query = Record<string, string | number | null | undefined>;

const address = new Store(location.href);

addEventListener("popstate", () => address.set(location.href));
addEventListener("click", (event) => {
  const link = event.target instanceof Element ? event.target.closest("a") : null;
  const href = link?.getAttribute("href");
  const isPlain = !(event.metaKey || event.ctrlKey || event.shiftKey || event.altKey);
  if (!href?.startsWith("/") || !isPlain || event.defaultPrevented) return;
  event.preventDefault();
  navigate(href);
});

export function navigate(href: string, { replace = false } = {}): void {
  history[replace ? "replaceState" : "pushState"](null, "", href);
  address.set(location.href);
}

export function useRoute(): { path: string[]; query: Record<string, string | undefined> } {
  useStore(address);
  const path = location.pathname.split("/").filter(Boolean).map(decode);
  return { path, query: Object.fromEntries(new URLSearchParams(location.search)) };
}

/** Empty values are left out. */
export function withQuery(path: string, query: Query = {}): string {
  const pairs = Object.entries(query).flatMap(([key, value]) => (value ? [[key, `${value}`]] : []));
  return pairs.length > 0 ? `${path}?${new URLSearchParams(pairs)}` : path;
}

/** Both a skill's page and, below `/api`, its data. */
export function skillPath(id: string, part = "", query?: Query): string {
  return withQuery(`/skills/${encodeURIComponent(id)}${part && `/${part}`}`, query);
}

export function decode(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
