// A ban of a plugin holds on its skills: on those that are offered now, and on copies taken earlier.
import type { SkillTree } from "@skillberth/bundle";
import type { SourcePlugin } from "@skillberth/registry";
import { expected } from "@skillberth/schema";
import { emptyTree, type LockEntry, type LockedPlugin, pluginsOf } from "@skillberth/standing";
import { findBan, type Identity, type Policy, pluginIdentity } from "@skillberth/trust";
import type { Origin } from "@skillberth/workspace";
import type { Offer } from "./sources.js";

/** A larger one is mostly a whole product's repository, which taking one skill must not fetch. */
const MAX_FILES_RECORDED = 200;

/** The plugins that offers are skills of. Each is read once, however many of its skills are. */
export class ParentPlugins {
  readonly #identities = new Map<string, Promise<Identity>>();
  readonly #records = new Map<string, Promise<LockedPlugin>>();

  constructor(private readonly policy: Policy) {}

  /** For the blacklist, so none is read where that is empty. */
  async identitiesOf(offer: Offer): Promise<Identity[] | undefined> {
    const plugins = this.policy.bans.length > 0 ? await offer.plugins?.() : undefined;
    return plugins && Promise.all(plugins.map((plugin) => this.#identityOf(plugin)));
  }

  /** For the lock, and so for bans that are yet to come. */
  async recordsOf(offer: Offer): Promise<LockedPlugin[] | undefined> {
    const plugins = offer.own ? undefined : await offer.plugins?.();
    if (!plugins?.length) return undefined;
    return Promise.all(plugins.map((it) => once(this.#records, it, () => this.#recordOf(it))));
  }

  /** Whether the entry's record of its plugins bans it, which only a new record can end. */
  areBanned(entry: LockEntry, origin: Origin | null): boolean {
    return pluginsOf(entry, origin).some((plugin) => findBan(this.policy, plugin));
  }

  #identityOf(plugin: SourcePlugin): Promise<Identity> {
    return once(this.#identities, plugin, async () => pluginIdentity(plugin, await treeOf(plugin)));
  }

  async #recordOf(plugin: SourcePlugin): Promise<LockedPlugin> {
    const isRead = plugin.needs().length <= MAX_FILES_RECORDED;
    const digest = isRead && (await this.#identityOf(plugin)).tree.digest;
    return { name: plugin.name, version: plugin.version ?? undefined, digest: digest || undefined };
  }
}

function once<T>(known: Map<string, T>, plugin: SourcePlugin, make: () => T): T {
  const key = JSON.stringify([plugin.origin, plugin.name, plugin.listedAt]);
  const value = known.get(key) ?? make();
  known.set(key, value);
  return value;
}

/** A plugin that cannot be read can still be banned by its name or source. */
async function treeOf(plugin: SourcePlugin): Promise<SkillTree> {
  try {
    return (await plugin.load()).tree;
  } catch (error) {
    expected(error);
    return emptyTree("");
  }
}
