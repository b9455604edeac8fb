import { join } from "node:path";
import {
  advise,
  expected,
  formatDocument,
  next,
  parseDocument,
  usage,
  withSchema,
} from "@skillberth/schema";
import type { Scope, Workspace } from "@skillberth/workspace";
import { SOURCES, type StoredKey, type StoredSources } from "../policy/formats.js";
import type { PolicyOptions } from "../policy/reader.js";
import { canonicalKey } from "../policy/rules.js";
import { readSources } from "../stored/sources.js";
import { certificateEntry } from "./certificate.js";
import { type EditOptions, editPolicy, extract, policyFile } from "./document.js";
import { type Trusted, warningsOnDistrusting, warningsOnTrusting } from "./effects.js";
import { sameSource, spellSource, typedPattern } from "./spelling.js";

export interface TrustChange {
  kind: "source" | "key";
  /** As the file spells it. */
  value: string;
  file: string;
  changed: boolean;
  /** Where the rest of the policy leaves it without effect. Absent when it does not. */
  warnings?: string[];
}

/** Adds a source, or a public key or certificate with its class and name, to the scope's sources.json. */
export async function addTrust(
  workspace: Workspace,
  scope: Scope,
  sourceOrKey: string,
  details: Pick<StoredKey, "class" | "name"> & PolicyOptions = {},
): Promise<TrustChange> {
  const root = certificateEntry(sourceOrKey, workspace);
  const kind = root ? "key" : kindOf(sourceOrKey);
  if (kind === "source" && (details.class ?? details.name) !== undefined) {
    throw usage(
      "source-has-no-class",
      "Only a key has a class and a name; a source is always of the class trusted.",
      "Leave them out, or have the skills signed and add the key.",
    );
  }
  const value =
    kind === "key"
      ? canonicalKey(root?.key ?? sourceOrKey)
      : spellSource(sourceOrKey, workspace, scope);

  const changed = await edit(workspace, scope, details, (document) => {
    if (kind === "source") {
      const sources = document.sources ?? [];
      if (sources.some((stored) => sameSource(stored, sourceOrKey, workspace, scope))) return false;
      document.sources = [...sources, value];
      return true;
    }
    const keys = document.keys ?? [];
    const [known] = extract(keys, ({ key }) => canonicalKey(key) === value);
    const name = details.name ?? known?.name ?? root?.name;
    const certificate = root?.certificate ?? known?.certificate;
    const added = {
      key: value,
      class: details.class ?? known?.class ?? "trusted",
      name,
      certificate,
    };
    document.keys = [...keys, added];
    return (
      !known ||
      added.class !== (known.class ?? "trusted") ||
      name !== known.name ||
      certificate !== known.certificate
    );
  });
  const trusted =
    kind === "key" ? { key: value } : { source: typedPattern(sourceOrKey, workspace) };
  const warnings = await warningsOnTrusting(trusted, { ...details, workspace, scope });
  const file = policyFile(scope, SOURCES);
  return { kind, value, file, changed, ...(warnings.length > 0 && { warnings }) };
}

export async function removeTrust(
  workspace: Workspace,
  scope: Scope,
  sourceOrKey: string,
  options: PolicyOptions = {},
): Promise<TrustChange> {
  const spelled = certificateEntry(sourceOrKey, workspace)?.key ?? sourceOrKey;
  const kind = kindOf(spelled);
  const file = policyFile(scope, SOURCES);
  const [value] = await edit(workspace, scope, options, ({ sources = [], keys = [] }) =>
    kind === "source"
      ? extract(sources, (stored) => sameSource(stored, sourceOrKey, workspace, scope))
      : extract(keys, ({ key }) => canonicalKey(key) === canonicalKey(spelled)).map(
          ({ key }) => key,
        ),
  );
  if (value !== undefined) {
    const trusted =
      kind === "key" ? { key: canonicalKey(value) } : soundSource(sourceOrKey, workspace);
    const warnings = trusted
      ? await warningsOnDistrusting(trusted, { ...options, workspace, scope })
      : [];
    return { kind, value, file, changed: true, ...(warnings.length > 0 && { warnings }) };
  }
  throw usage(
    `${kind}-not-listed`,
    `${file} does not list that ${kind}.`,
    advise`Use ${next("trust-list")} to see each rule and its layer. The user's are removed with ${next("repeat", { scope: "user" })}. "defaultSources": false turns off the built-in sources.`,
  );
}

/** Null for a rule that no longer parses, which can still be removed. */
function soundSource(typed: string, workspace: Workspace): Trusted | null {
  try {
    return { source: typedPattern(typed, workspace) };
  } catch (error) {
    expected(error);
    return null;
  }
}

function kindOf(text: string): TrustChange["kind"] {
  return /^(ed25519:|x509:|spki:|-----BEGIN)/i.test(text.trim()) ? "key" : "source";
}

function edit<Result>(
  workspace: Workspace,
  scope: Scope,
  { dryRun }: EditOptions,
  change: (document: StoredSources) => Result,
): Promise<Result> {
  const path = policyFile(scope, SOURCES);
  return editPolicy(scope, { workspace, dryRun }, () => {
    const document: StoredSources = { formatVersion: 1, ...readSources(path) };
    const before = formatDocument(document);
    const result = change(document);
    const text = formatDocument(document);
    parseDocument(SOURCES, text, `The new ${path}`);
    const files = text === before ? [] : withSchema("sources", document);
    return {
      files: files.map(({ name, text }) => ({ path: join(scope.stateDir, name), text })),
      result,
    };
  });
}
