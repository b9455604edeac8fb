import { unescape as decode } from "node:querystring";
import type { Environment } from "@skillberth/workspace";

const GITHUB_HOSTS = new Set(["github.com", "api.github.com", "raw.githubusercontent.com"]);

/** A token's variable is named for its host, so that no lock or index can send it elsewhere. */
export function tokenVariable({ host }: URL): string {
  const name = host.replaceAll("-", "__").replace(/\W/g, "_");
  return `SKILLBERTH_TOKEN_${name.toUpperCase()}`;
}

/** The Authorization header for a URL, from the URL itself or the environment. */
export function authorisationFor(url: URL, env: Environment): string | null {
  if (url.username || url.password) {
    const pair = `${decode(url.username)}:${decode(url.password)}`;
    return `Basic ${Buffer.from(pair).toString("base64")}`;
  }
  // With an underscore, one host could take on the variable of another.
  if (!isProtected(url) || url.host.includes("_")) return null;
  const github = GITHUB_HOSTS.has(url.host) ? env.GH_TOKEN || env.GITHUB_TOKEN : undefined;
  const token = (env[tokenVariable(url)] || github)?.trim();
  return token ? `Bearer ${token}` : null;
}

/** For what git or npm say, which may repeat a URL whole. */
export function withoutUserInfo(text: string): string {
  return text.replace(/(?<=:\/\/)[^/\s]*@/g, "");
}

/** Whether nobody on the way can read or change the traffic. */
export function isProtected({ protocol, hostname }: URL): boolean {
  const plain = protocol === "http:" || protocol === "git:";
  return !plain || /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
}
