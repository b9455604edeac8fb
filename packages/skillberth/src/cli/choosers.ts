// The lists that install, update and remove pick from.
import type { OfferedAgent, OfferedSkill, OfferedUpdate } from "@skillberth/install";
import { compareText } from "@skillberth/schema";
import { type Lock, type LockEntry, tagOf } from "@skillberth/standing";
import type { Context } from "./command.js";
import type { Item } from "./pick-list.js";
import { versionLabel } from "./plan-lines.js";
import { chooseMany } from "./prompts.js";
import { shortSource } from "./standing.js";

export const PRESENCE_WORDS = { installed: "installed", "name-taken": "name taken" };

const REMOTE = "Plugins in other sources";

export function chooseSkills(offered: readonly OfferedSkill[]): Promise<string[]> {
  const loose = offered.some(({ plugins }) => plugins?.length) ? "Not in a plugin" : "Skills";
  const hasGroups = offered.some(({ plugins, remote }) => plugins?.length || remote);
  const items = offered.flatMap((skill): Item<string>[] => {
    const { name, choice, description, plugins = [], presence, remote } = skill;
    const place = remote ? remote.source?.replace(/^https:\/\/|(\.git)?#.*|\.git$/g, "") : choice;
    const item = {
      value: choice ?? name,
      label: name,
      hint: remote?.problem ?? [place && `[${place}]`, description].filter(Boolean).join(" "),
      badge: presence && PRESENCE_WORDS[presence],
      disabled: Boolean(remote?.problem),
    };
    const groups = remote ? [REMOTE] : plugins.length > 0 ? plugins : [loose];
    return groups.map((group) => ({ ...item, group: hasGroups ? group : undefined }));
  });
  return chooseMany("Which skills?", sorted(items, [loose, REMOTE]));
}

export function chooseAgents(
  offered: readonly OfferedAgent[],
  { display }: Context,
): Promise<string[]> {
  const items = offered.map(({ id, folder, inUse }) => ({
    value: id,
    label: id,
    hint: display(folder),
    badge: inUse ? "in use" : undefined,
    ticked: inUse,
  }));
  const inUseFirst = items.sort((left, right) => Number(right.ticked) - Number(left.ticked));
  return chooseMany("For which agents?", inUseFirst);
}

export function chooseUpdates(offered: readonly OfferedUpdate[]): Promise<string[]> {
  const items = offered.map(({ name, before, after, needsReview }) => {
    const versions = [...new Set([before, after].map(versionOf))].filter(Boolean);
    const change = versions.length > 1 ? versions.join(" → ") : "its content changed";
    const source = (after ?? before)?.source;
    return {
      value: name,
      label: name,
      hint: !before ? "new" : after ? change : "to be removed",
      badge: needsReview ? "needs a review" : undefined,
      group: (source && shortSource(source)) || "New",
      ticked: true,
    };
  });
  return chooseMany("Update which?", sorted(items));
}

export function chooseInstalled(question: string, lock: Lock): Promise<string[]> {
  const items = [...lock].map(([name, entry]) => ({
    value: name,
    label: name,
    hint: [versionOf(entry), `for ${entry.agents.join(", ")}`].filter(Boolean).join(" "),
    badge: entry.disabled ? "disabled" : entry.pinned && "pinned",
    group: entry.source.kind === "own" ? "Own skills" : shortSource(entry.source) || "Adopted",
  }));
  return chooseMany(question, sorted(items));
}

function versionOf(entry: LockEntry | null): string | null {
  return entry && versionLabel(entry.version, tagOf(entry.source));
}

/** By group and label, with the groups in `last` at the end. */
function sorted<Value>(items: Item<Value>[], last: readonly string[] = []): Item<Value>[] {
  const compare = (left = "", right = ""): number =>
    compareText(left.toLowerCase(), right.toLowerCase());
  return items.sort(
    (left, right) =>
      last.indexOf(left.group ?? "") - last.indexOf(right.group ?? "") ||
      compare(left.group, right.group) ||
      compare(left.label, right.label),
  );
}
