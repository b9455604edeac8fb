import { decodePart, invalidSource, type ParsedSource, parseUrl } from "./parsed.js";

const NAME = "[a-z0-9][\\w.~-]*";
const SPECIFIER = new RegExp(`^(@${NAME}(?:/${NAME})?|${NAME}|)/?(?:@(.+))?$`, "i");

/**
 * `npm:<package>[@range]` asks the server that `.npmrc` names; `npm+<server URL>/<package>` names
 * the server too. A scope alone, or no package, stands for a registry of skills.
 */
export function parseNpm(text: string): ParsedSource {
  const [prefix, specifier] = /^npm:/i.test(text) ? ["npm:", text.slice(4)] : splitServer(text);
  const [matched, name = "", range] = SPECIFIER.exec(specifier) ?? [];
  if (matched === undefined) throw invalidSource("it is not a valid npm package name");
  const id = prefix + name;
  return { kind: "npm", id, location: id, subpath: "", ...(range && { ref: range }) };
}

/** An unscoped package is the last name of the path, unless a slash ends it. */
function splitServer(text: string): [string, string] {
  const { origin, pathname, username, password, search } = parseUrl(text.slice("npm+".length));
  if (username || password || search) throw invalidSource("npm's credentials belong in .npmrc");
  const path = decodePart(pathname);
  const start = (path.includes("/@") ? path.indexOf("/@") : path.lastIndexOf("/")) + 1;
  return [`npm+${origin}${path.slice(0, start)}`, path.slice(start)];
}
