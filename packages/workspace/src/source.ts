import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { parseGitRemote, parseGitShorthand } from "./spellings/git.js";
import { parseNpm } from "./spellings/npm.js";
import { invalidSource, type ParsedSource } from "./spellings/parsed.js";
import { DOWNLOAD_ENDING, parseWebAddress } from "./spellings/web.js";
import { expandHome, realPath, type Surroundings } from "./workspace.js";

const PATH_START = /^(?:\.{1,2}(?:$|[/\\])|~(?:$|[/\\])|[/\\]|[a-z]:[/\\]|\.[^/\\]+[/\\])/i;
const NAME_AND_RANGE = /^([\p{L}\p{N}][\p{L}\p{N}._-]*)(?:@(.*))?$/u;

/**
 * Reads any spelling of a source. It uses no network, and the disk only to follow a path's links,
 * so that `owner/repo` in a trust rule means the same in every folder.
 */
export function parseSource(typed: string, { cwd, home, env }: Surroundings): ParsedSource {
  const text = typed.trim();
  if (text === "") throw invalidSource("it is empty");
  if (/\p{Cc}/u.test(text)) throw invalidSource("it holds a control character");

  if (PATH_START.test(text) || (!text.includes(":") && DOWNLOAD_ENDING.test(text))) {
    return parsePath(resolve(cwd, expandHome(text, home)));
  }
  if (/^npm(:|\+https?:)/i.test(text)) return parseNpm(text);
  if (/^((url|well-known)\+)?https?:\/\//i.test(text)) return parseWebAddress(text);

  const [, name, range] = NAME_AND_RANGE.exec(text) ?? [];
  if (name && !range?.includes(":")) {
    const wanted = { skill: name, ...(range && { ref: range }) };
    return { kind: "registry", id: name, location: name, subpath: "", ...wanted };
  }
  return parseGitShorthand(text, env) ?? parseGitRemote(text.replace(/^git\+/i, ""));
}

function parsePath(path: string): ParsedSource {
  const id = realPath(path);
  const stats = existsSync(id) ? statSync(id) : null;
  const isFile = stats ? !stats.isDirectory() : DOWNLOAD_ENDING.test(path);
  return { kind: isFile ? "archive" : "folder", id, location: path, subpath: "" };
}
