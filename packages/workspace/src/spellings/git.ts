import { existsSync } from "node:fs";
import { fileURLToPath, pathToFileURL } from "node:url";
import { type Environment, realPath } from "../workspace.js";
import {
  decodePart,
  invalidSource,
  namesIn,
  type ParsedSource,
  parseUrl,
  withCredentials,
} from "./parsed.js";

type Selection = Pick<ParsedSource, "subpath" | "ref" | "refMayContinue" | "skill">;

/** Hosts whose every page belongs to a repository, and which ignore letter case. */
const FORGES = new Set(["github.com", "gitlab.com", "bitbucket.org", "codeberg.org"]);
const HOST_ALIASES = /^(?:www|ssh|altssh)\./;
const DEFAULT_PORTS: Record<string, string> = { "ssh:": "22", "git:": "9418" };
const SCP_LIKE = /^(?:\w[\w.-]*@)?(\w[\w.-]+):(?![:-]|\/\/)(.+)$/;
const FORGE_DOWNLOAD = /^(\/[^/]+){2}\/(archive|releases|raw|files)\/|\/-\/(archive|raw|jobs)\//;
/** What follows the repository in a browser's address. */
const PAGE = /\/-\/(?:tree|blob|commit)\/|(?<=^(?:\/[^/]+){2})\/(?:tree|blob|commit)\//;
const PAGES_BY_HOST = new Map([
  ["bitbucket.org", /(?<=^(?:\/[^/]+){2})\/src\//],
  ["codeberg.org", /(?<=^(?:\/[^/]+){2})\/src\/(?:branch|tag|commit)\//],
]);
const BOUND = /(?:[~^]|[<>]?=?)v?(?:\d+|[x*])(?:\.(?:\d+|[x*])){0,2}(?:-[\w.]+)?/.source;
/** A range of version tags, such as `^1.0` or `deploy@>=1.2 <3`. */
const TAG_RANGE = new RegExp(`^(?:[\\w@][\\w@./-]*@)?${BOUND}(?:(?: | - | ?\\|\\| ?)${BOUND})*$`);

export function isGitAddress({ hostname, pathname }: URL): boolean {
  if (FORGES.has(hostname.replace(HOST_ALIASES, ""))) return !FORGE_DOWNLOAD.test(pathname);
  return /\.git\/?$|\.git\/(?!.*\.(zip|gz|tgz)$)|\/_git\//.test(pathname) || PAGE.test(pathname);
}

/** `owner/repo[/folder][@skill]`, `github:…`, `gitlab:…` and `host.name/path`; else null. */
export function parseGitShorthand(text: string, env: Environment): ParsedSource | null {
  const [, forge, path, skill, fragment = ""] =
    /^(?:(github|gitlab):|(?=[^:@#]*(?::\d+)?\/))([^@#]+)(?:@([^#]+))?(#.*)?$/i.exec(text) ?? [];
  if (path === undefined) return null;
  const [first = "", second, ...folders] = namesIn(path);
  if (second === undefined || !/^\w[\w.-]*(:\d+)?$/.test(first) || !/^[\w.~-]+$/.test(second)) {
    throw invalidSource("a repository is written owner/repo");
  }

  const chosen = skill ? { skill } : {};
  if (forge?.toLowerCase() === "gitlab") {
    return { ...parseGitRemote(`https://gitlab.com/${path}${fragment}`), ...chosen };
  }
  // No GitHub account has a dot or colon in its name, so this one is a host.
  if (!forge && /[.:]/.test(first)) {
    return { ...parseGitRemote(`https://${path}${fragment}`), ...chosen };
  }
  const repository = `https://${env.GH_HOST || "github.com"}/${first}/${second.replace(/\.git$/, "")}.git`;
  const source = parseGitRemote(repository + fragment);
  return { ...source, subpath: source.subpath || toFolder(folders.join("/")), ...chosen };
}

/** A URL or `user@host:path`, with an optional `#ref`, `#ref:folder` or `#ref@skill`. */
export function parseGitRemote(text: string): ParsedSource {
  const [address = "", ...fragment] = text.split("#");
  const asked = parseFragment(fragment.join("#"));
  const [, scpHost, scpPath] = SCP_LIKE.exec(address) ?? [];
  if (scpHost && scpPath) {
    const id = idOf(scpHost, scpPath);
    return { kind: "git", id, location: address, subpath: "", ...asked };
  }
  if (!/^(https?|ssh|git|file):\/\//i.test(address)) {
    throw invalidSource("no kind of source is spelled that way");
  }

  const url = parseUrl(address);
  if (url.protocol === "file:") {
    return { kind: "git", id: localId(url), location: address, subpath: "", ...asked };
  }
  if (url.hostname === "" || /^-|^%2d/i.test(url.hostname) || /^-|^%2d/i.test(url.username)) {
    throw invalidSource("its host or user name is missing, or starts with a hyphen");
  }
  const { repository, ...shown } = splitPage(url);
  const port = url.port === DEFAULT_PORTS[url.protocol] ? "" : url.port;
  const id = idOf(url.hostname, decodePart(repository), port);

  // Over SSH the user name is part of the address; over HTTP it is often the token itself.
  const user = url.protocol === "ssh:" && url.username ? `${url.username}@` : "";
  const secret = url.username && `${url.username}${url.password && `:${url.password}`}@`;
  const forge = url.protocol.startsWith("http") && FORGES.has(id.split("/")[0] as string);
  const at = (credentials: string): string =>
    forge
      ? `https://${credentials}${url.host.replace(/^www\./, "")}${repository}`
      : `${url.protocol}//${credentials}${url.host}${repository}`;
  const source: ParsedSource = { kind: "git", id, location: at(user), ...shown, ...asked };
  return withCredentials(source, at(secret));
}

function parseFragment(fragment: string): Partial<Selection> {
  // A tag may hold an @ too, as in `demo@1.2.0`; a skill's name never starts like a version.
  const [, ref, folder, skill] =
    /^([^:]*?)(?::([^@]*))?(?:@(?!v?\d+\.[\dx]|[~^<>=])([^@]*))?$/s.exec(decodePart(fragment)) ??
    [];
  if (ref === undefined) throw invalidSource("after # write ref, ref:folder or ref@skill");
  return {
    ...(ref && { ref: checkRef(ref), refMayContinue: false }),
    ...(folder && { subpath: toFolder(folder) }),
    ...(skill && { skill }),
  };
}

/** Separates the repository from the ref and folder that a browser's address adds to it. */
function splitPage({ hostname, pathname, searchParams }: URL): Selection & { repository: string } {
  if (pathname.includes("/_git/")) {
    const ref = searchParams.get("version")?.replace(/^G[BTC]/, "");
    const subpath = toFolder(searchParams.get("path") ?? "");
    return { repository: pathname, subpath, ...(ref && { ref: checkRef(ref) }) };
  }
  const onGitHub = hostname.replace(HOST_ALIASES, "") === "github.com";
  const page = (PAGES_BY_HOST.get(hostname) ?? PAGE).exec(pathname);
  if (page) {
    const [ref = "", ...folders] = namesIn(decodePart(pathname.slice(page.index + page[0].length)));
    const repository = pathname.slice(0, page.index);
    const subpath = toFolder(folders.join("/"));
    return { repository, subpath, ref: checkRef(ref), refMayContinue: subpath !== "" };
  }
  const [, repository = pathname, folder = ""] =
    (onGitHub ? /^((?:\/[^/]+){2})(.*)$/ : /^(.+?\.git)(\/.*)$/).exec(pathname) ?? [];
  return { repository, subpath: toFolder(decodePart(folder)) };
}

function idOf(hostname: string, path: string, port = ""): string {
  const host = hostname.toLowerCase().replace(/\.$/, "");
  const repository = namesIn(path)
    .join("/")
    .replace(/\/?\.git$/i, "");
  if (repository === "") throw invalidSource("it names a host, but no repository");
  const forge = host.replace(HOST_ALIASES, "");
  if (FORGES.has(forge)) return `${forge}/${repository.toLowerCase()}`;
  // Azure spells one repository in two ways.
  if (host === "ssh.dev.azure.com") {
    return `dev.azure.com/${repository.replace(/^v3\/(.*)\//, "$1/_git/")}`;
  }
  return `${host}${port && `:${port}`}/${repository}`;
}

function localId(url: URL): string {
  if (url.host !== "" || url.search !== "" || /%2f/i.test(url.pathname)) {
    throw invalidSource("a file URL is written file:///path/to/repository");
  }
  decodePart(url.pathname);
  const path = fileURLToPath(url).replace(/(?<=.)[/\\](\.git[/\\]?)?$/, "");
  // git tries the same ending.
  const found = !existsSync(path) && existsSync(`${path}.git`) ? `${path}.git` : path;
  return pathToFileURL(realPath(found)).href;
}

function checkRef(ref: string): string {
  if (TAG_RANGE.test(ref)) return ref;
  if (!/^$|^[-+]|[\s\p{Cc}~^:?*[\\]|\.\.|@\{/u.test(ref)) return ref;
  throw invalidSource(`${JSON.stringify(ref)} is not a branch, tag or commit`);
}

/** A link to a SKILL.md means the skill around it. */
function toFolder(path: string): string {
  return namesIn(path)
    .join("/")
    .replace(/(^|\/)skill\.md$/i, "");
}
