import type { Plan } from "./plan/model.js";

/** What a project's hooks are told once a plan has been applied. */
export function eventsOf({ scope, changes }: Plan): { name: string; payload: object }[] {
  return changes.flatMap(({ name, action, before, after, paths }) => {
    if (!after) return [];
    const { version, digest, agents } = after;
    const payload = { name, version, digest, scope: scope.kind, agents, path: paths[0], paths };
    if (action === "install" || action === "restore") return { name: "after_install", payload };
    const previous = before && { version: before.version, digest: before.digest };
    return action === "update" ? { name: "after_update", payload: { ...payload, previous } } : [];
  });
}
