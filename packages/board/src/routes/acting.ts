import { messageOf } from "@skillberth/schema";
import { type Scope, scopeFor, type Workspace } from "@skillberth/workspace";
import type { Context } from "hono";
import { Input } from "../http/input.js";
import type { LiveLibrary } from "../live/live.js";
import { withShortPaths } from "../live/rows.js";
import type { Done } from "../wire.js";

type Act = (live: LiveLibrary, input: Input, c: Context) => Promise<Done>;

/** A route that changes what is installed or what policy says of it. */
export function writing(live: LiveLibrary, act: Act): (c: Context) => Promise<Response> {
  const { workspace } = live;
  return async (c) => {
    const input = await Input.of(c);
    const done = await live.write(async () => {
      const { warnings, ...rest } = await act(live, input, c);
      return { ...rest, warnings: [...warnings, ...(await releaseGuardSwitches(workspace))] };
    });
    const warnings = done.warnings.map((warning) => withShortPaths(workspace, warning));
    return c.json<Done>({ ...done, warnings });
  };
}

export function scopeIn({ workspace }: LiveLibrary, input: Input): Scope {
  return scopeFor(workspace, input.choice("scope", ["project", "user"]) === "user");
}

/** As after a command: an agent lists a skill again once the guard would no longer refuse it. */
async function releaseGuardSwitches(workspace: Workspace): Promise<string[]> {
  try {
    await (await import("@skillberth/guard")).releaseSwitches(workspace);
    return [];
  } catch (error) {
    return [`The guard's off switches were left as they are: ${messageOf(error)}`];
  }
}
