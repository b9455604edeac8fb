// Whom the policy trusts without a review, and the user's own key.
import { existsSync } from "node:fs";
import { expected } from "@skillberth/schema";
import { addTrust, type Policy, removeTrust, typedFormOf } from "@skillberth/trust";
import { scopeFor, type Workspace } from "@skillberth/workspace";
import { Hono } from "hono";
import type { Input } from "../http/input.js";
import type { LiveLibrary } from "../live/live.js";
import { displayPath } from "../steps/paths.js";
import { STEPS } from "../steps/questions.js";
import type { Decisions, Done, Trusted } from "../wire.js";
import { scopeIn, writing } from "./acting.js";

export function trustingRoutes(live: LiveLibrary): Hono {
  return new Hono()
    .post("/decisions/trust", writing(live, trust))
    .post("/decisions/distrust", writing(live, distrust))
    .post("/decisions/keygen", writing(live, makeKey));
}

type Rule = Pick<Policy["sources"][number], "cite" | "overruled">;

export async function trustIn(
  workspace: Workspace,
  policy: Policy,
): Promise<Pick<Decisions, "trusted" | "ownKey" | "steps">> {
  const { sources, keys, approvers = [] } = policy;
  const row = ({ cite, overruled }: Rule, name: string, what: string, stored?: string): Trusted => {
    const scope = cite.layer === "project" || cite.layer === "user" ? cite.layer : null;
    return {
      ...{ name, what, doubt: overruled?.message ?? null },
      file: cite.layer === "built-in" ? "built in" : displayPath(workspace, cite.file),
      steps: scope && stored ? [STEPS.distrust(scope, stored, name)] : [],
    };
  };
  const ownKey = await ownKeyOf(workspace);
  return {
    trusted: [
      ...sources.map((rule) => {
        const name = [displayPath(workspace, rule.id), rule.subpath].filter(Boolean).join("/");
        return row(rule, name, "Source", typedFormOf(policy, rule));
      }),
      ...keys.map((rule) => row(rule, rule.name ?? rule.key, `Key, ${rule.class}`, rule.key)),
      ...approvers.map((rule) => row(rule, rule.name, `Approver, ${rule.fingerprint}`)),
    ],
    ownKey,
    steps: [...(ownKey ? [] : [STEPS.makeKey()]), STEPS.trust(scopeFor(workspace).kind)],
  };
}

export async function ownKeyFileOf(workspace: Workspace): Promise<string | undefined> {
  const file = (await import("@skillberth/export")).defaultKeyFile(workspace);
  return existsSync(file) ? file : undefined;
}

/** Its public half, or why it cannot be read. */
async function ownKeyOf(workspace: Workspace): Promise<string | null> {
  const { loadSigningKey } = await import("@skillberth/export");
  const file = await ownKeyFileOf(workspace);
  try {
    return file ? loadSigningKey(workspace, file).publicKey : null;
  } catch (error) {
    return expected(error).message;
  }
}

async function trust(live: LiveLibrary, input: Input): Promise<Done> {
  const { workspace } = live;
  const change = await addTrust(workspace, scopeIn(live, input), input.text("value").trim());
  const [what, file] = [`the ${change.kind} ${change.value}`, displayPath(workspace, change.file)];
  return {
    message: change.changed ? `Added ${what} to ${file}.` : `${file} has ${what} already.`,
    warnings: change.warnings ?? [],
  };
}

async function distrust(live: LiveLibrary, input: Input): Promise<Done> {
  const {
    kind,
    value,
    warnings = [],
  } = await removeTrust(live.workspace, scopeIn(live, input), input.text("value"));
  return { message: `The ${kind} ${value} is no longer trusted.`, warnings };
}

async function makeKey({ workspace }: LiveLibrary): Promise<Done> {
  const { createSigningKey, defaultKeyFile } = await import("@skillberth/export");
  const file = defaultKeyFile(workspace);
  const { publicKey } = createSigningKey(file);
  return {
    message: `Wrote a private key to ${displayPath(workspace, file)}. Its public key is ${publicKey}.`,
    warnings: [],
  };
}
