import { SkillberthError } from "@skillberth/schema";
import { scopesOf, type Workspace } from "@skillberth/workspace";
import { askModule, type Host } from "./child.js";
import { type Cleared, clear, readConsent } from "./consent.js";
import { listEntries } from "./scan.js";

export interface HandlerCall {
  args: string[];
  options: Record<string, string | boolean | undefined>;
}

/** The project's handler of that name, else the user's, else null. Throws if it may not run. */
export function openHandler(workspace: Workspace, name: string): Cleared | null {
  for (const scope of scopesOf(workspace)) {
    const entry = listEntries(scope, "handler").find((handler) => handler.name === name);
    if (entry) return clear(workspace, scope, readConsent(workspace, scope), entry);
  }
  return null;
}

/** Returns what the operation returned. */
export async function runOperation(
  workspace: Workspace,
  host: Host,
  { scope, extension, module }: Cleared,
  operation: string,
  given: HandlerCall,
): Promise<unknown> {
  const call = { ...given, root: (workspace.project ?? scope).root, skillberth: host.skillberth };
  const reply = await askModule(workspace, host, module, { action: "operate", operation, call });
  if ("result" in reply) return reply.result;
  throw new SkillberthError({
    kind: "problems",
    code: "handler-failed",
    message: `${extension.name} ${operation} failed: ${reply.failure}`,
    hint: `Its code is ${extension.file} in ${scope.stateDir}.`,
  });
}
