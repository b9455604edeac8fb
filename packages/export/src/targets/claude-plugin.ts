import { createFile } from "@skillberth/bundle";
import { formatDocument, suggestName, usage } from "@skillberth/schema";
import { pluginOf, type SetTarget } from "./plugin.js";

/** Some of these fail `claude plugin validate`, and the rest its `--strict`. */
const RESERVED_WORDS = /\b(?:claude|anthropics?)\b|^cc-plugin(?=-)/;

/** A Claude Code plugin that is also its own one-entry marketplace. */
export const claudePluginTarget: SetTarget = {
  suffix: "plugin",
  render(skills, facts) {
    const { manifest, files } = pluginOf(skills, facts);
    const { name, description, author } = manifest;
    refuseReserved(name);
    const marketplace = {
      name: `${name}-marketplace`,
      description,
      owner: author,
      plugins: [{ name, source: "./", description }],
    };
    return [
      createFile(".claude-plugin/plugin.json", formatDocument(manifest)),
      createFile(".claude-plugin/marketplace.json", formatDocument(marketplace)),
      ...files,
    ];
  },
};

export function refuseReserved(name: string): void {
  const reserved = RESERVED_WORDS.exec(name)?.[0];
  if (!reserved) return;
  throw usage(
    "name-reserved",
    `Claude Code keeps plugin names with "${reserved}" for Anthropic's own, so "${name}" would fail its validation.`,
    `Give another with --plugin-name, such as ${unreserved(name) ?? "team-skills"}.`,
  );
}

/** The nearest name that a plugin may have. */
export function unreserved(name: string): string | null {
  const plain = suggestName(name, { ascii: true }) ?? "";
  return suggestName(plain.split(RESERVED_WORDS).join("-"), { ascii: true });
}
