import {
  type Advice,
  advise,
  expected,
  hintOf,
  next,
  type SkillberthError,
} from "@skillberth/schema";
import type { LockEntry, Standing } from "@skillberth/standing";
import { compareVersions, describeDeprecation } from "@skillberth/versions";
import type { Scope, Workspace } from "@skillberth/workspace";
import { type Options, Sources } from "../pipeline/sources.js";
import { type AuditIssue, notice, problem } from "./checks.js";

/** Asks registries whether the releases that were installed from them still stand. */
export class ReleaseCheck {
  readonly #sources = new Map<string, Sources>();
  /** By location. Asking again for each further skill would only repeat the wait. */
  readonly #outages = new Map<string, SkillberthError>();

  constructor(
    private readonly options: Omit<Options, "scope" | "workspace">,
    private readonly strict: boolean,
  ) {}

  async of({ name, scope, entry }: Standing, workspace: Workspace): Promise<AuditIssue[]> {
    if (entry?.source.kind !== "registry") return [];
    const { location } = entry.source;
    const issue = this.strict ? problem : notice;
    const issues: AuditIssue[] = [];
    try {
      if (this.#outages.has(location)) throw this.#outages.get(location);
      const marks = await this.#sourcesOf(workspace, scope).marksOn(entry);
      const { yanked, deprecated } = marks;
      const label = `${name}@${entry.version}`;
      if (yanked) {
        const hint = wayOut({ subject: name, scope }, entry, marks.instead);
        issues.push(issue("yanked", `${label} was yanked: ${yanked}`, hint));
      }
      if (deprecated) {
        const { successor: subject } = deprecated;
        const hint = subject
          ? advise`Take its successor with ${next("install", { subject, registry: location, scope })}.`
          : advise`${next("version", { subject: name, scope })} shows whether a later release follows it.`;
        issues.push(notice("deprecated", `${label} is ${describeDeprecation(deprecated)}`, hint));
      }
    } catch (thrown) {
      const error = expected(thrown);
      if (error.code === "source-unreachable") this.#outages.set(location, error);
      const message = `Whether its release was yanked was not checked. ${error.message}`;
      issues.push(issue("unreadable", message, hintOf(error)));
    }
    return issues;
  }

  async close(): Promise<void> {
    for (const sources of this.#sources.values()) await sources.close();
  }

  #sourcesOf(workspace: Workspace, scope: Scope): Sources {
    const sources =
      this.#sources.get(scope.root) ?? new Sources({ ...this.options, workspace, scope });
    this.#sources.set(scope.root, sources);
    return sources;
  }
}

/** A plain update takes neither a lower version nor one outside the range, and skips a pin. */
function wayOut(
  it: { subject: string; scope: Scope },
  { version, pinned, set }: LockEntry,
  { inRange, latest }: { inRange?: string; latest?: string } = {},
): Advice {
  const target = inRange ?? latest;
  if (target === undefined) {
    return advise`No other release stands. Drop it with ${next("remove", it)}.`;
  }
  if (inRange === undefined && set !== undefined) {
    return advise`The set ${set} allows no other release. Ask whoever keeps it, or use ${next("disable", it)}.`;
  }
  const allowDowngrade = compareVersions(target, version) === -1;
  const update = next("update", { ...it, latest: inRange === undefined, allowDowngrade });
  return pinned
    ? advise`Move to ${target} with ${next("unpin", it)} and then ${update}.`
    : advise`Move to ${target} with ${update}.`;
}
