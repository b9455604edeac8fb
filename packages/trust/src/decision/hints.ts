import { isAbsolute } from "node:path";
import type { Ban, Policy } from "../policy/model.js";
import type { Subject } from "./model.js";

/** A command on this skill that can be pasted into a shell. */
export function commandFor(
  verb: string,
  { scope }: Policy,
  { name, origin }: Subject,
  flags: readonly string[] = [],
): string {
  const words = [verb, ...sourceWords(name, origin), ...(scope === "user" ? ["-g"] : []), ...flags];
  return `\`skillberth ${words.join(" ")}\``;
}

export function approveCommand(policy: Policy, skill: Subject, rules: readonly string[]): string {
  const accept = rules.length > 0 ? ["--accept", ...rules.map(shellWord)] : [];
  const flags = ["--digest", skill.tree.digest, ...accept, '--reason "…"'];
  return commandFor("approve", policy, skill, flags);
}

export function unblockCommand({ entry, source, cite }: Ban): string {
  // A stored folder is relative to its policy, and the command may be typed anywhere.
  const place = source && isAbsolute(source.id) && !source.subpath ? source.id : entry.source;
  const { digest, file, key, name = entry.label, versions } = entry;
  // Each of the first three is a ban of its own on the command line; the rest narrow one another.
  const conditions = [{ digest }, { file }, { key }, { name, versions, source: place }]
    .map((group) =>
      Object.entries(group).flatMap(([flag, value]) =>
        value ? `--${flag} ${shellWord(value)}` : [],
      ),
    )
    .find((flags) => flags.length > 0);
  const words = ["unblock", ...(cite.layer === "user" ? ["-g"] : []), ...(conditions ?? [])];
  return `\`skillberth ${words.join(" ")}\``;
}

function sourceWords(name: string, origin: Subject["origin"]): string[] {
  if (origin === null) return ["<source>"];
  const { kind, id, location, path, ref, resolved } = origin;
  if (kind === "registry") {
    return [shellWord(resolved ? `${name}@${resolved}` : name), "--registry", shellWord(location)];
  }
  const source =
    kind === "npm"
      ? `${id}${resolved ? `@${resolved}` : ""}`
      : `${location}${kind === "git" && ref ? `#${ref}` : ""}`;
  // A bundle keeps its one skill under skill/.
  return [shellWord(source), ...(path === "" || path === "skill" ? [] : ["-s", shellWord(name)])];
}

/** A skill chooses its own name, which must not become code when a hint is pasted. */
export function shellWord(word: string): string {
  if (/^[\w@/.][\w@%+=:,./#-]*$/.test(word)) return word;
  return `'${word.replace(/\s/g, " ").replaceAll("'", "'\\''")}'`;
}
