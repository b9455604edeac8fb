import { isGitAddress, parseGitRemote } from "./git.js";
import { type ParsedSource, parseUrl, withCredentials } from "./parsed.js";

export const DOWNLOAD_ENDING = /\.(zip|skill|tar|tgz|tar\.gz|md)$/i;

const INDEX_ENDING = /\/\.well-known\/(?:agent-)?skills(?:\/index\.json)?$/;
const SKILL_IN_INDEX = /^(.*\/\.well-known\/(?:agent-)?skills)\/([\w-]+)\/?$/;
const SECRET_PARAMETER =
  /token|secret|passw|credential|signature|^(sig|key|code|jwt|auth\w*|api[-_]?key)$|^x-(amz|goog)-/i;

/** An http(s) URL: a repository, a download or a site with an index. `<kind>+` states which. */
export function parseWebAddress(text: string): ParsedSource {
  const [, stated, address = ""] = /^(?:(url|well-known)\+)?(.*)$/is.exec(text) ?? [];
  const url = parseUrl(address);
  if (!stated && isGitAddress(url)) return parseGitRemote(address);

  const [, index, listed] = (stated !== "url" && SKILL_IN_INDEX.exec(url.pathname)) || [];
  const skill = url.hash.replace(/^#[^@]*@?/, "") || listed;
  url.pathname = index ?? url.pathname;
  url.hash = "";
  const location = withoutSecrets(url);
  const { origin, pathname, search } = new URL(location);
  const path = pathname.replace(/\/+$/, "");
  const kind = stated?.toLowerCase() ?? (DOWNLOAD_ENDING.test(path) ? "url" : "well-known");
  const mayBeGit = !stated && kind !== "url" && path !== "" && !INDEX_ENDING.test(path);
  return withCredentials(
    {
      kind: kind === "url" ? "url" : "well-known",
      id: origin + path.replace(INDEX_ENDING, "") + search,
      location,
      subpath: "",
      ...(skill && { skill }),
      ...(mayBeGit && url.search === "" && { orGit: parseGitRemote(address) }),
    },
    url.href,
  );
}

/** A URL that is fit for a lock, a log or a message. */
export function withoutSecrets(address: URL | string): string {
  const url = new URL(address);
  url.username = "";
  url.password = "";
  for (const key of [...url.searchParams.keys()]) {
    if (SECRET_PARAMETER.test(key)) url.searchParams.delete(key);
  }
  return url.href;
}
