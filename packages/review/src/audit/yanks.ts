import { advise, expected, hintOf, next } from "@skillberth/schema";
import type { Standing } from "@skillberth/standing";
import type { Scope } from "@skillberth/workspace";
import { type Options, Sources } from "../pipeline/sources.js";
import { type AuditIssue, problem } from "./checks.js";

/** Asks registries whether the releases that were installed from them still stand. */
export class YankCheck {
  readonly #sources = new Map<string, Sources>();

  constructor(private readonly options: Omit<Options, "scope" | "workspace">) {}

  async of(standing: Standing, workspace: Options["workspace"]): Promise<AuditIssue[]> {
    const { name, scope, entry } = standing;
    if (entry?.source.kind !== "registry") return [];
    try {
      const { yanked } = await this.#sourcesOf(workspace, scope).reopen(name, entry, "pinned");
      if (!yanked) return [];
      const hint = advise`Move to another release with ${next("update", { subject: name, scope })}.`;
      return [problem("yanked", `${name}@${entry.version} was yanked: ${yanked}`, hint)];
    } catch (thrown) {
      const error = expected(thrown);
      const message = `Whether its release was yanked was not checked. ${error.message}`;
      return [problem("unreadable", message, hintOf(error))];
    }
  }

  async close(): Promise<void> {
    for (const sources of this.#sources.values()) await sources.close();
  }

  #sourcesOf(workspace: Options["workspace"], scope: Scope): Sources {
    const sources =
      this.#sources.get(scope.root) ?? new Sources({ ...this.options, workspace, scope });
    this.#sources.set(scope.root, sources);
    return sources;
  }
}
