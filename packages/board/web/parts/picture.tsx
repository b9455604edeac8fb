import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { request } from "../core/api.js";
import { useLoaded } from "../core/resource.js";

/** SVG is left out: it can hold script, so it is shown as source. */
export function isPicture(path: string): boolean {
  return /\.(png|jpe?g|gif|webp|avif)$/i.test(path);
}

/** `source` is a path of the API. */
export function Picture({ source, alt }: { source: string; alt: string }): VNode {
  const { data } = useLoaded(source, async () =>
    URL.createObjectURL(await (await request(source)).blob()),
  );
  useEffect(() => () => URL.revokeObjectURL(data ?? ""), [data]);
  return data ? <img src={data} alt={alt} /> : <span class="faint">{alt}</span>;
}
