// What lies in agents' folders: the same skills and plugins, and the same standing, that an audit sees.

import { advise, next, usage, wordHint } from "@skillberth/schema";
import {
  type Account,
  type Folder,
  lockedSourceOf,
  openAccount,
  type PluginStanding,
  type SurveyedFolder,
  survey,
  withoutLinkedOut,
} from "@skillberth/standing";
import type { Scope } from "@skillberth/workspace";
import type { Examined } from "../dossier.js";
import { withFetch } from "../pipeline/policy-fetch.js";
import type { Options } from "../pipeline/sources.js";
import type { Lead, Reading } from "./model.js";
import type { Sites } from "./site.js";

interface Search {
  account: Account;
  scopes: readonly Scope[];
  sites: Sites;
  warnings: Set<string>;
  /** Folders of a library that a list has just found to need no review. */
  cleared?: ReadonlySet<string>;
}

export async function folderLeads(search: Search): Promise<Lead[]> {
  const { account, scopes, warnings, cleared } = search;
  const isWanted = ({ scope }: { scope: Scope["kind"] }): boolean =>
    scopes.some(({ kind }) => kind === scope);
  const { folders, skipped } = await survey(account);
  const plugins = account.plugins(isWanted);
  for (const { path, reason } of [...skipped, ...account.skipped]) {
    warnings.add(`${path} was skipped: ${reason}`);
  }
  return [
    ...folders
      .filter((folder) => isWanted(folder) && !(folder.isShelved && cleared?.has(folder.path)))
      .map((folder) => ({ name: folder.name, read: () => readFolder(folder, search) })),
    ...plugins.map((plugin) => ({
      name: plugin.identity.name,
      read: () => readPlugin(plugin, search),
    })),
  ];
}

/** The bytes in one folder or installed plugin as the queue judges them, whether or not they wait. @internal */
export async function examinePlace(
  place: Folder & { isPlugin?: boolean },
  options: Options,
): Promise<Examined> {
  const opened = await openAccount(options.workspace, withFetch(options));
  try {
    if (!place.isPlugin) {
      const account = await opened.accountFor(place);
      const standing = account.standingOf(place);
      const { subject, decision } = await standing.assess();
      const there = { ...options, workspace: account.workspace, scope: standing.scope };
      const shareable = withoutLinkedOut(standing.path, subject.tree);
      return { subject, decision, options: there, shareable };
    }
    const [plugin] = opened.plugins(
      ({ path, scope }) => path === place.path && scope === place.scope,
    );
    if (plugin) return { ...(await plugin.assess()), options, components: plugin.components };
    throw usage(
      "plugin-not-found",
      `No plugin lies at ${place.path}.`,
      "It may have been updated or uninstalled.",
    );
  } finally {
    await opened.close();
  }
}

async function readFolder(folder: SurveyedFolder, search: Search): Promise<Reading | null> {
  const account = await search.account.accountFor(folder);
  const standing = account.standingOf(folder);
  const { path, scope, state, source } = standing;
  // The skill around it answers for every file in it.
  if (standing.within || state === "missing") return null;
  if (folder.isShelved && (await standing.trust()) !== "untrusted") return null;

  const { subject, decision } = await standing.assess();
  if (decision.class === "untrusted" && standing.awaitsConfirmation) {
    const confirm = next("install-locked", { scope, frozen: true });
    const hint = advise`Only the lock says where some of these came from. Those of a trusted source leave the queue once ${confirm} has checked that.`;
    search.warnings.add(wordHint(hint));
  }
  return {
    site: search.sites.of(account.workspace, scope),
    subject,
    decision,
    occasion: state === "edited" ? "edited" : "unreviewed",
    source,
    place: path,
    shareable: withoutLinkedOut(path, subject.tree),
  };
}

async function readPlugin(known: PluginStanding, { account, sites }: Search): Promise<Reading> {
  const plugin = known.readAgain();
  const { path, scope, identity, components } = plugin;
  const { subject, decision } = await plugin.assess();
  return {
    site: sites.of(account.workspace, scope),
    subject,
    decision,
    occasion: "unreviewed",
    source: identity.origin && lockedSourceOf(identity.origin, scope),
    place: path,
    components,
  };
}
