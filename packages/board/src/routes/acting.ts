import { messageOf } from "@skillberth/schema";
import { type Scope, scopeFor, type Workspace } from "@skillberth/workspace";
import type { Context } from "hono";
import { aboutOf } from "../http/about.js";
import { Input } from "../http/input.js";
import type { LiveLibrary } from "../live/live.js";
import { remarksOf, withShortPaths } from "../steps/paths.js";
import type { Done } from "../wire.js";

type Act = (live: LiveLibrary, input: Input, c: Context) => Promise<Done>;

type Route = (c: Context) => Promise<Response>;

/** A route that does something, and says how it went. */
export function answering(live: LiveLibrary, act: Act): Route {
  const { workspace } = live;
  return async (c) => {
    const done = await act(live, await Input.of(c), c);
    return c.json<Done>({
      ...done,
      message: withShortPaths(workspace, done.message),
      warnings: remarksOf(workspace, done.warnings, await aboutOf(c)),
    });
  };
}

/** The same for a change to skills, to what is installed, or to what policy says of it. */
export function writing(live: LiveLibrary, act: Act): Route {
  return answering(live, (_, input, c) =>
    live.write(async () => {
      const { warnings, ...rest } = await act(live, input, c);
      return { ...rest, warnings: [...warnings, ...(await releaseGuardSwitches(live.workspace))] };
    }),
  );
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
