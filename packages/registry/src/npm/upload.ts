import { buffer } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { getAgent } from "@npmcli/agent";
import type { ArchiveFile } from "@skillberth/bundle";
import { formatDocument, messageOf, unsafe } from "@skillberth/schema";
import type { Config } from "@skillberth/workspace";
import { publish } from "libnpmpublish";
import npmFetch from "npm-registry-fetch";
import tar from "tar-stream";
import { withoutUserInfo } from "../http/credentials.js";
import { LOG_IN, type NpmClient, type Packument } from "./client.js";

/** Some tar readers refuse the epoch itself. */
const FIXED_TIME = new Date(Date.UTC(2000, 0, 1));

export async function uploadPackage(
  client: NpmClient,
  network: Config["network"],
  { manifest, files, tag }: { manifest: object; files: readonly ArchiveFile[]; tag: string },
): Promise<void> {
  const pack = tar.pack();
  const description = {
    path: "package.json",
    bytes: Buffer.from(formatDocument(manifest)),
    executable: false,
  };
  for (const { path, bytes, executable } of [description, ...files]) {
    pack.entry(
      { name: `package/${path}`, mode: executable ? 0o755 : 0o644, mtime: FIXED_TIME },
      bytes,
    );
  }
  pack.finalize();
  const tarball = gzipSync(await buffer(pack));
  await send(client, network, (options) =>
    publish(manifest, tarball, { ...options, defaultTag: tag }),
  );
}

export function replacePackument(
  client: NpmClient,
  network: Config["network"],
  name: string,
  body: Packument,
): Promise<void> {
  const request = { method: "PUT", body, spec: name, ignoreBody: true };
  return send(client, network, (options) =>
    npmFetch(name.replace("/", "%2f"), { ...options, ...request }),
  );
}

async function send(
  { settings, server }: NpmClient,
  { retries, timeoutSeconds }: Config["network"],
  request: (options: object) => Promise<unknown>,
): Promise<void> {
  const options = {
    ...settings,
    // Left out, the library would make a scoped package public.
    access: settings.access ?? null,
    cache: undefined,
    offline: false,
    timeout: timeoutSeconds * 1000,
    retry: { retries, minTimeout: 250, maxTimeout: 5000 },
    // Asked for at every hop, which is the one place to stop a token from following a redirect.
    agent({ href }: URL): unknown {
      if (new URL(href).origin !== new URL(server).origin) {
        throw new Error(`it redirects to ${new URL(href).origin}`);
      }
      return getAgent(href, {
        ...options,
        agent: null,
        proxy: settings.httpsProxy || settings.proxy,
      });
    },
  };
  try {
    await request(options);
  } catch (error) {
    const cause = withoutUserInfo(messageOf(error));
    const message = `${server} did not take the upload: ${cause}`;
    throw (error as { statusCode?: number }).statusCode === 409
      ? unsafe("upload-conflict", message, "If nobody else is publishing it, bump the version.")
      : unsafe("upload-failed", message, LOG_IN);
  }
}
