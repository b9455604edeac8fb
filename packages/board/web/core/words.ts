import type { Central, Concern, Row, State, TrustClass } from "../../src/wire.js";

export type Tone = "good" | "gold" | "warn" | "bad" | "info" | "quiet";

export const CONCERN_WORDS: Record<Concern, { label: string; tone: Tone; meaning: string }> = {
  blacklisted: { label: "Blacklisted", tone: "bad", meaning: "On disk, and banned by policy." },
  broken: { label: "Broken", tone: "bad", meaning: "Their header cannot be used." },
  yanked: { label: "Yanked", tone: "bad", meaning: "Their publisher withdrew this release." },
  deprecated: { label: "Deprecated", tone: "warn", meaning: "Their publisher advises moving on." },
  missing: { label: "Missing", tone: "warn", meaning: "In the lock, and not on disk." },
  incomplete: { label: "Incomplete", tone: "warn", meaning: "They need a skill that is not here." },
  stale: { label: "Stale", tone: "warn", meaning: "The lock wants another version." },
  removed: { label: "Removed", tone: "warn", meaning: "On disk, and no longer in the lock." },
  outdated: { label: "Outdated", tone: "info", meaning: "Their source has moved on." },
  edited: { label: "Edited", tone: "warn", meaning: "Changed since install or release." },
  untrusted: { label: "Untrusted", tone: "warn", meaning: "Nobody has reviewed these bytes." },
  shadowed: { label: "Shadowed", tone: "quiet", meaning: "Another skill has the same name." },
  warnings: { label: "Warnings", tone: "warn", meaning: "Usable, with faults in the header." },
  unused: { label: "Never used", tone: "quiet", meaning: "No use has been counted." },
};

export const STATE_WORDS: Record<State, { label: string; tone: Tone; meaning: string }> = {
  own: { label: "Own", tone: "quiet", meaning: "In an own library." },
  "in-step": { label: "In step", tone: "good", meaning: "What the lock wants." },
  edited: { label: "Edited", tone: "warn", meaning: "Changed since it was installed." },
  stale: CONCERN_WORDS.stale,
  missing: CONCERN_WORDS.missing,
  removed: CONCERN_WORDS.removed,
  unmanaged: { label: "Unmanaged", tone: "quiet", meaning: "Put there by something else." },
};

export const TRUST_TONES: Record<TrustClass, Tone> = {
  gold: "gold",
  trusted: "good",
  untrusted: "warn",
  blacklisted: "bad",
};

export const SEVERITY_TONES: Record<string, Tone> = {
  pass: "good",
  note: "quiet",
  info: "quiet",
  review: "warn",
  warning: "warn",
  block: "bad",
  error: "bad",
};

export const CENTRAL_WORDS: Record<Central["status"], [string, Tone]> = {
  current: ["Current", "good"],
  behind: ["Behind", "info"],
  ahead: ["Ahead", "info"],
  edited: ["Edited", "warn"],
  diverged: ["Diverged", "warn"],
  unpublished: ["Unpublished", "quiet"],
  unknown: ["Unreachable", "warn"],
};

export const DISTRIBUTION_WORDS: Record<Row["distribution"], string> = {
  own: "Written here",
  installed: "Installed",
  plugin: "From a plugin",
  bundled: "Bundled",
  unmanaged: "Unmanaged",
};

/** Most telling first. */
export const CAPABILITY_WORDS: Record<string, string> = {
  automatic: "Runs unasked",
  grant: "Grants",
  host: "Contacts",
  credential: "Reads credentials",
  env: "Reads variable",
  write: "Writes outside",
  listen: "Listens on",
  package: "Installs",
  program: "Runs",
};

export function capitalised(word: string): string {
  if (word === "os") return "OS";
  return word.replace(/^./, (first) => first.toUpperCase());
}

export function count(number: number, noun?: string): string {
  const digits = number.toLocaleString("en");
  return noun ? `${digits} ${noun}${number === 1 ? "" : "s"}` : digits;
}

export function size(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`;
  return bytes < 2 ** 20
    ? `${Math.round(bytes / 1024)} KiB`
    : `${(bytes / 2 ** 20).toFixed(1)} MiB`;
}

export function moment(time: string): string {
  return new Date(time).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
}

export function shortDigest(digest: string): string {
  return digest.slice(0, "sha256:".length + 12);
}
