import type { PolicyOptions } from "@skillberth/trust";
import { type Config, loadConfig } from "@skillberth/workspace";
import type { Options } from "./sources.js";

/** Lets a policy that names a URL be read from there. */
export function withFetch(
  { workspace, offline, dryRun }: Pick<Options, "workspace" | "offline" | "dryRun">,
  { network }: Config = loadConfig(workspace),
): PolicyOptions {
  const fetch = async (url: string): Promise<Uint8Array> =>
    (await import("@skillberth/registry")).fetchBytes(url, { env: workspace.env, network });
  return { fetch, offline, dryRun };
}
