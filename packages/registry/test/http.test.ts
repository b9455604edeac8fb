import { brotliCompressSync, deflateSync, gzipSync } from "node:zlib";
import { fetchBytes } from "@skillberth/registry";
import { expect, test } from "vitest";
import { serve } from "../../../test/support/web.js";
import { bench, failure } from "./support.js";

const get = async (url: string, env = {}, more = {}) =>
  String(await fetchBytes(url, { env, network: { timeoutSeconds: 60, retries: 2 }, ...more }));

test("retries what may pass, a bounded number of times", async () => {
  const flaky = await serve((request, response) => {
    if (flaky.requests.length === 1) response.writeHead(429, { "retry-after": "0" }).end();
    else if (flaky.requests.length === 2)
      response.writeHead(200, { "content-length": 9 }).write("cut", () => request.socket.destroy());
    else response.end("whole");
  });
  expect(await get(flaky.url)).toBe("whole");

  const down = await serve((_, response) => response.writeHead(503, { "retry-after": "0" }).end());
  await expect(get(down.url)).rejects.toMatchObject(failure("source-unreachable", /503/));
  expect(down.requests).toHaveLength(3);
});

test.each([
  [404, {}, "http-not-found"],
  [401, {}, "http-denied"],
  [429, { "retry-after": "3600" }, "source-unreachable"],
  [503, { "retry-after": "Fri, 01 Jan 2100 00:00:00 GMT" }, "source-unreachable"],
  [302, { location: "file:///anything" }, "redirect-unsafe"],
])("HTTP %i with %j is not tried again", async (status, headers, code) => {
  const { url, requests } = await serve((_, response) => response.writeHead(status, headers).end());
  await expect(get(url)).rejects.toMatchObject({ code });
  expect(requests).toHaveLength(1);
});

test("silence, endless redirects and endless bodies all end", async () => {
  const { url } = await serve((request, response) => {
    if (request.url === "/loop") response.writeHead(302, { location: "/loop" }).end();
    if (request.url === "/big") response.write(Buffer.alloc(2000));
  });
  const network = { timeoutSeconds: 0.1, retries: 0 };
  await expect(get(url, {}, { network })).rejects.toMatchObject(
    failure("source-unreachable", /timed out/),
  );
  await expect(get(`${url}/loop`)).rejects.toMatchObject(
    failure("source-unreachable", /redirects/),
  );
  await expect(get(`${url}/big`, {}, { maxBytes: 1000 })).rejects.toMatchObject(
    failure("limit-exceeded"),
  );
});

test("a token goes to its own origin, and does not follow a redirect away", async () => {
  const other = await serve((_, response) => response.end("done"));
  const first = await serve((request, response) => {
    response.writeHead(302, { location: request.url === "/" ? "/next" : other.url }).end();
  });
  const env = { [`SKILLBERTH_TOKEN_127_0_0_1_${first.port}`]: "secret", GITHUB_TOKEN: "hub" };
  expect(await get(first.url, env)).toBe("done");
  await get(first.url.replace("//", "//me:p%40ss@"));
  await get(other.url, env);

  const sent = ({ requests }: typeof first) => requests.map(({ headers }) => headers.authorization);
  const basic = `Basic ${btoa("me:p@ss")}`;
  expect(sent(first)).toEqual(["Bearer secret", "Bearer secret", basic, basic]);
  expect(sent(other)).toEqual([undefined, undefined, undefined]);
});

test("proxy variables are honoured, and NO_PROXY with them", async () => {
  const site = await serve((_, response) => response.end("direct"));
  const proxy = await serve((request, response) => response.end(`proxied ${request.url}`));
  const url = `${site.url}/a`;
  expect(await get(url, { HTTP_PROXY: proxy.url })).toBe(`proxied ${url}`);
  expect(await get(url, { all_proxy: `127.0.0.1:${proxy.port}`, NO_PROXY: "127.0.0.1:1" })).toBe(
    `proxied ${url}`,
  );
  for (const NO_PROXY of ["*", "a.test, 127.0.0.1", `127.0.0.1:${site.port}`]) {
    expect(await get(url, { HTTP_PROXY: proxy.url, NO_PROXY })).toBe("direct");
  }
  await expect(get(url, { HTTP_PROXY: "socks5://x" })).rejects.toMatchObject(
    failure("proxy-invalid"),
  );
});

test.each([
  ["gzip", gzipSync("text")],
  ["X-Gzip", gzipSync("text")],
  ["deflate", deflateSync("text")],
  ["br", brotliCompressSync("text")],
  ["gzip, br", brotliCompressSync(gzipSync("text"))],
  ["identity", "text"],
  ["UTF-8", "text"],
])("Content-Encoding: %s is undone", async (encoding, body) => {
  const { url } = await serve((_, response) =>
    response.writeHead(200, { "content-encoding": encoding }).end(body),
  );
  expect(await get(url)).toBe("text");
});

test("an encoded body is limited, checked, and kept as sent where its digest says so", async () => {
  const packed = gzipSync(Buffer.alloc(100_000));
  const { url } = await serve((request, response) =>
    response
      .writeHead(200, { "content-encoding": "gzip" })
      .end(request.url === "/cut" ? packed.subarray(0, 40) : packed),
  );
  await expect(get(url, {}, { maxBytes: 1000 })).rejects.toMatchObject(failure("limit-exceeded"));
  await expect(get(`${url}/cut`)).rejects.toMatchObject(failure("download-undecodable", /gzip/));
  expect(await get(url, {}, { isWanted: (bytes: Buffer) => bytes.equals(packed) })).toBe(
    String(packed),
  );
});

test("a trickle ends: in a body, in an error page, and from a git server", async () => {
  const { url } = await serve((request, response) => {
    response.writeHead(request.url === "/busy" ? 503 : 200);
    const drip = setInterval(() => response.write("0"), 20);
    response.on("close", () => clearInterval(drip));
  });
  const network = { timeoutSeconds: 60, downloadSeconds: 0.2, retries: 2 };
  const ended = failure("source-unreachable", /unfinished after 0.2 s/);
  await expect(get(url, {}, { network })).rejects.toMatchObject(ended);
  await expect(get(`${url}/busy`, {}, { network })).rejects.toMatchObject(ended);
  const { resolve, options } = bench();
  const config = { ...options.config, network };
  await expect(resolve(`${url}/kit.git`, { config })).rejects.toMatchObject(ended);
});
