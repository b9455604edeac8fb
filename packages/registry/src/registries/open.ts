import { existsSync } from "node:fs";
import { join } from "node:path";
import { closestMatch, usage } from "@skillberth/schema";
import { parseSource } from "@skillberth/workspace";
import type { Session } from "../session.js";
import type { SourceOptions } from "../sources/source.js";
import type { Registry, RegistryWriter } from "./registry.js";
import { openFolderRegistry, openGitRegistry, openWebRegistry } from "./static.js";

/** The registry that was asked for, else the configured one, else the user's own folder. */
export function openRegistry(
  session: Session,
  asked = session.options.registry,
  { mayBeNew = false } = {},
): Promise<Registry> {
  const { workspace } = session.options;
  const fallback = join(workspace.user.stateDir, "registry");
  return session.once(["registry", asked], async () => {
    const { location, base } = choose(asked, session.options) ?? { location: fallback, base: "" };
    // Here `a/b` is a folder: a registry that does not exist yet has to be nameable.
    const isPlain = !/^[~/\\]|:/.test(location);
    const source = parseSource(isPlain ? `./${location}` : location, { ...workspace, cwd: base });
    switch (source.kind) {
      case "npm":
        return (await import("./npm.js")).openNpmRegistry(source, session);
      case "git":
        return openGitRegistry(source, session);
      case "url":
      case "well-known":
        return openWebRegistry(source, session);
      default:
        return openFolderRegistry(source, session, mayBeNew || source.id === fallback);
    }
  });
}

export function writerOf({ writer, location }: Registry): RegistryWriter {
  if (writer) return writer;
  throw usage(
    "registry-read-only",
    `${location} can only be read.`,
    "Name the registry's folder, or a checkout of it, by its path. Then upload or push that.",
  );
}

function choose(
  asked: string | undefined,
  { workspace, config }: SourceOptions,
): { location: string; base: string } | null {
  const given = asked === undefined ? config.registry : { location: asked, base: workspace.cwd };
  if (given === null) return null;
  const named = config.registries.get(given.location);
  if (named) return named;

  // An unset variable in a CI file, or a slip in a name, must not start a new registry.
  if (given.location.trim() === "") {
    throw usage("registry-unknown", "The registry's location is empty.", "Name a folder or URL.");
  }
  const isWord = /^[\w-]+$/.test(given.location) && !existsSync(join(given.base, given.location));
  const meant = isWord && closestMatch(given.location, [...config.registries.keys()]);
  if (!meant) return given;
  const hint = `Did you mean ${meant}? For a new folder, write ./${given.location}.`;
  throw usage("registry-unknown", `No registry is called ${given.location}.`, hint);
}
