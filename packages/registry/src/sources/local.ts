import { existsSync, statSync } from "node:fs";
import { basename, dirname } from "node:path";
import { openPath } from "@skillberth/bundle";
import { type ParsedSource, realPath } from "@skillberth/workspace";
import type { Session } from "../session.js";
import { listFolderPlugins } from "./local-plugins.js";
import { type Listing, listOpened } from "./source.js";

/** A folder or an archive on this machine. The path of a SKILL.md means the skill around it. */
export async function listLocal(source: ParsedSource, session: Session): Promise<Listing> {
  const { limits } = session.options.config;
  const path = source.location;
  const isEntry =
    /^skill\.md$/i.test(basename(path)) && existsSync(path) && statSync(path).isFile();
  const location = isEntry ? dirname(path) : path;
  const opened = await session.once(["path", location], () => openPath(location, { limits }));
  const origin = { kind: opened.kind, id: realPath(location), location };
  const listing = listOpened(opened, origin, source.subpath, limits);
  if (opened.kind !== "folder") return listing;
  const { workspace } = session.options;
  const plugins = (): ReturnType<typeof listFolderPlugins> =>
    listFolderPlugins({ files: opened, origin, limits }, source.subpath, workspace);
  return { ...listing, plugins };
}
