import { isAbsolute } from "node:path";
import { advise, blank, type Hint, type NextStep, next } from "@skillberth/schema";
import type { Ban, Policy } from "../policy/model.js";
import type { Subject } from "./model.js";
import type { Signature } from "./publisher.js";

/** A step on this very skill, at its source. */
export function stepOn(
  action: "vet" | "rewrite" | "install",
  { scope }: Pick<Policy, "scope">,
  skill: Subject,
): NextStep {
  return next(action, { ...whereabouts(skill), scope });
}

/** @internal */
export function approveStep(
  { scope }: Policy,
  skill: Subject,
  accept: readonly string[],
): NextStep {
  const review = { digest: skill.tree.digest, accept, reason: blank("reason") };
  return next("approve", { ...whereabouts(skill), scope, ...review });
}

/** How to meet `requireSignature`. */
export function signatureHint({ scope }: Policy, signature: Signature | undefined): Hint {
  if (!signature) {
    return advise`Get a bundle made with ${next("export", { sign: true })}, by a key in the policy.`;
  }
  if (signature.status !== "unknown-signer") return "Ask its publisher for a newly signed copy.";
  const add = next("trust-add", { subject: blank("root.pem"), scope });
  return advise`If you trust its publisher, get their root certificate from them, and list it with ${add}.`;
}

export function unblockStep({ entry, source, cite }: Ban): NextStep {
  const scope = cite.layer === "user" ? "user" : "project";
  const { digest, file, key, name = entry.label, versions } = entry;
  // Each of these three is a ban of its own when it is asked for; the rest narrow one another.
  if (digest) return next("unblock", { scope, digest });
  if (file) return next("unblock", { scope, file });
  if (key) return next("unblock", { scope, key });
  // A stored folder is relative to its policy, and the step may be taken anywhere.
  const place = source && isAbsolute(source.id) && !source.subpath ? source.id : entry.source;
  return next("unblock", { scope, name, versions, source: place });
}

function whereabouts({ name, origin }: Subject): {
  subject?: string;
  registry?: string;
  skill?: string;
} {
  if (origin === null) return {};
  const { kind, id, location, path, ref, resolved } = origin;
  const version = resolved ? `@${resolved}` : "";
  if (kind === "registry") return { subject: name + version, registry: location };
  const subject =
    kind === "npm" ? id + version : location + (kind === "git" && ref ? `#${ref}` : "");
  // A bundle keeps its one skill under skill/.
  return path === "" || path === "skill" ? { subject } : { subject, skill: name };
}
