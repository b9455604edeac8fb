import type { Context } from "hono";
import type { About } from "../steps/buttons.js";
import { SUBJECT_KINDS, SUBJECT_TERMS, type Subject } from "../wire.js";
import { Input } from "./input.js";

/** These only read, so to repeat one is to open its page with other terms. */
const READINGS = /^\/review\/(read|list|assess)$/;

/** What a request concerns, for the buttons of whatever goes wrong with it. */
export async function aboutOf(c: Context): Promise<About> {
  const path = c.req.path.replace(/^\/api/, "");
  const skill = /^\/skills\/([^/]+)/.exec(path)?.[1];
  const about: About = { skill: skill && decodeURIComponent(skill), scope: c.get("skillScope") };
  if (c.req.method !== "POST") return about;
  try {
    const input = await Input.of(c);
    const request = { path: READINGS.test(path) ? "/review/open" : path, body: input.fields };
    return { ...about, request, review: input.fields.kind ? subjectIn(input) : undefined };
  } catch {
    // The request itself is what is wrong.
    return about;
  }
}

export function subjectIn(input: Input): Subject {
  const terms = SUBJECT_TERMS.map((term) => [term, input.optionalText(term)?.trim() || undefined]);
  return {
    kind: input.choice("kind", SUBJECT_KINDS),
    scope: input.choice("scope", ["project", "user"]),
    name: input.text("name"),
    ...Object.fromEntries(terms),
  };
}
