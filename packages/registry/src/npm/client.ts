// npm's own libraries read `.npmrc`, pick the server and credentials, and upload. Downloads go
// through our client, since npm's keeps a token across a redirect to another port or scheme.
/// <reference path="./libraries.d.ts" />
import { createHash } from "node:crypto";
import { join } from "node:path";
import NpmConfig from "@npmcli/config";
import npmDefinitions from "@npmcli/config/lib/definitions/index.js";
import { isRecord, messageOf, unsafe } from "@skillberth/schema";
import { type ParsedSource, scopeFor, withoutSecrets } from "@skillberth/workspace";
import npmFetch from "npm-registry-fetch";
import { hasCode } from "../failures.js";
import { cachedDownload, type Request } from "../http/cache.js";
import type { Session } from "../session.js";

export interface PackageVersion {
  version: string;
  deprecated?: unknown;
  dist?: { tarball?: unknown; integrity?: unknown; shasum?: unknown };
  skillberth?: unknown;
}

/** What a server says about one package. */
export interface Packument {
  versions: Record<string, PackageVersion>;
  "dist-tags"?: Record<string, string>;
  /** When each version was published. */
  time?: Record<string, string>;
}

export interface NpmClient {
  /** The server's URL, without credentials. */
  readonly server: string;
  /** The package or scope that the source names; empty for neither. */
  readonly target: string;
  /** npm's flat options, aimed at this server. */
  readonly settings: Readonly<Record<string, unknown>>;
  json(path: string): Promise<unknown>;
  /** Null when the server has no such package. */
  packument(name: string, query?: string): Promise<Packument | null>;
  /** Checked against the integrity that the server lists. */
  tarball(name: string, version: PackageVersion): Promise<Buffer>;
}

export const LOG_IN = "Check the server and its token in .npmrc; `npm whoami` should work there.";

export async function openNpm({ location }: ParsedSource, session: Session): Promise<NpmClient> {
  const [, named, target = ""] = /^npm(?::|\+(.*?\/)(?=@|[^/]*$))(.*)$/.exec(location) ?? [];
  const flat = await session.once(["npmrc"], () => readNpmrc(session));
  const sample = target.includes("/") || !target.startsWith("@") ? target || "x" : `${target}/x`;
  const registry = (named ?? npmFetch.pickRegistry(sample, flat)).replace(/\/*$/, "/");
  const settings = { ...flat, registry, scope: "", [`${sample.split("/")[0]}:registry`]: registry };
  const server = withoutSecrets(registry);

  const get = async (url: string, request: Request): Promise<Buffer> => {
    try {
      const options = { ...routeFor(url, settings, session), ...request };
      return (await cachedDownload(url, session, options)).bytes;
    } catch (error) {
      if (!hasCode(error, "http-denied", "http-not-found", "http-error")) throw error;
      throw unsafe(error.code, error.message, LOG_IN);
    }
  };
  const maxBytes = session.options.config.limits.skillBytes;
  const corrupt = (cause: string): Error =>
    unsafe("npm-answer-corrupt", `${server} ${cause}.`, "Check that it is an npm registry.");
  const json: NpmClient["json"] = async (path) => {
    const bytes = await get(registry + path, { maxBytes });
    try {
      return JSON.parse(bytes.toString());
    } catch {
      throw corrupt("did not answer with JSON");
    }
  };

  return {
    server,
    target,
    settings,
    json,
    async packument(name, query = "") {
      const answer = await json(name.replace("/", "%2f") + query).catch((error: unknown) => {
        if (hasCode(error, "http-not-found")) return null;
        throw error;
      });
      // A package whose every version was unpublished has none listed.
      if (answer === null || (isRecord(answer) && answer.versions === undefined)) return null;
      const versions = isRecord(answer) && isRecord(answer.versions) ? answer.versions : null;
      const isSound = ([key, one]: [string, unknown]): boolean =>
        isRecord(one) && one.version === key;
      if (versions && Object.entries(versions).every(isSound)) return answer as Packument;
      throw corrupt(`gave no valid list of versions for ${name}`);
    },
    async tarball(name, { version, dist }) {
      if (typeof dist?.tarball !== "string" || !URL.canParse(dist.tarball)) {
        throw corrupt(`lists no tarball for ${name}@${version}`);
      }
      const url = new URL(dist.tarball);
      // Publishers record http:// even for a server that is reached over https.
      if (url.host === new URL(registry).host) url.protocol = new URL(registry).protocol;
      const isWanted = (bytes: Buffer): boolean => hasIntegrity(bytes, dist);
      const bytes = await get(url.href, { isWanted, maxBytes });
      if (isWanted(bytes)) return bytes;
      const message = `The tarball of ${name}@${version} does not have the integrity that ${server} lists.`;
      throw unsafe("digest-mismatch", message, "Tell whoever keeps that registry.");
    },
  };
}

async function readNpmrc({ options }: Session): Promise<Record<string, unknown>> {
  const { workspace, scope = scopeFor(workspace) } = options;
  const config = new NpmConfig({
    ...npmDefinitions,
    npmPath: join(workspace.user.stateDir, "no-npm"),
    // A copy, because npm writes its settings back into it.
    env: { ...workspace.env, HOME: workspace.home },
    argv: ["node", "npm", ...(scope.kind === "user" ? ["--global"] : ["--no-workspaces"])],
    cwd: scope.root,
  });
  try {
    await config.load();
    const { flat } = config;
    const servers = Object.keys(flat).filter((key) => /(^|:)registry$/.test(key));
    const bad = servers.find(
      (key) => !/^https?:/.test(`${flat[key]}`) || !URL.canParse(`${flat[key]}`),
    );
    if (bad) throw new Error(`${bad} is not a URL`);
    return flat;
  } catch (error) {
    const message = `npm's configuration cannot be read: ${messageOf(error)}.`;
    throw unsafe(
      "npmrc-invalid",
      message,
      "Correct .npmrc; `npm config list` shows what it holds.",
    );
  }
}

/** The credentials, certificates and proxy that `.npmrc` gives for a URL. */
function routeFor(url: string, settings: NpmClient["settings"], { options }: Session): Request {
  const { token, auth, cert, key } = npmFetch.getAuth(url, settings);
  const text = (value: unknown): string | undefined => (value ? String(value) : undefined);
  const proxy = text(settings.httpsProxy || settings.proxy);
  const noProxy = text(settings.noProxy);
  return {
    authorization: token ? `Bearer ${token}` : auth && `Basic ${auth}`,
    tls: {
      ca: (settings.ca as string | string[] | null) ?? undefined,
      cert: text(cert ?? settings.cert),
      key: text(key ?? settings.key),
      rejectUnauthorized: settings.strictSSL !== false,
    },
    env: {
      ...options.workspace.env,
      ...(proxy && { http_proxy: proxy, https_proxy: proxy }),
      ...(noProxy && { no_proxy: noProxy }),
    },
  };
}

/** By the strongest hash that is listed. Old packages have only a SHA-1. */
function hasIntegrity(
  bytes: Buffer,
  { integrity, shasum }: NonNullable<PackageVersion["dist"]>,
): boolean {
  const listed = String(integrity ?? "").split(/\s+/);
  const algorithm = ["sha512", "sha384", "sha256", "sha1"].find((name) =>
    listed.some((hash) => hash.startsWith(`${name}-`)),
  );
  if (!algorithm) return createHash("sha1").update(bytes).digest("hex") === shasum;
  return listed.includes(`${algorithm}-${createHash(algorithm).update(bytes).digest("base64")}`);
}
