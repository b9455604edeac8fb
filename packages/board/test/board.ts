import { once } from "node:events";
import { request } from "node:http";
import { openWorkspace } from "@skillberth/workspace";
import { onTestFinished } from "vitest";
import { type FileSpec, sandbox, skillMd } from "../../../test/support/sandbox.js";
import { type BoardOptions, startBoard } from "../src/index.js";

export const PILOT = { "skills/pilot/SKILL.md": skillMd("pilot") };

/** A project with a board in this process, and a client of its API. */
export async function board(files: Record<string, FileSpec> = PILOT, options: BoardOptions = {}) {
  const box = sandbox(files);
  const { url, port, close } = await startBoard(openWorkspace(box.surroundings), {
    port: 0,
    ...options,
  });
  onTestFinished(close);
  const Authorization = `Bearer ${new URL(url).searchParams.get("token")}`;

  // Not fetch, which tidies paths and will not send another Host.
  const send = async (path: string, { method = "GET", headers = {}, body = "" } = {}) => {
    const sent = request({
      host: "127.0.0.1",
      port,
      path,
      method,
      agent: false,
      headers: { Authorization, ...headers },
    });
    const [response] = await once(sent.on("error", () => {}).end(body), "response");
    const text = Buffer.concat(await response.toArray()).toString();
    return { status: response.statusCode, headers: response.headers, text };
  };
  const api = async (path: string, body?: object, method = "POST") =>
    JSON.parse((await send(`/api${path}`, body && { method, body: JSON.stringify(body) })).text);
  const save = async (id: string, path: string, edit: (text: string) => string) => {
    const { text = "", hash = null } = await api(
      `/skills/${id}/file?path=${encodeURIComponent(path)}`,
    );
    return api(`/skills/${id}/file`, { path, text: edit(text), base: text, seen: hash }, "PUT");
  };
  return { ...box, port, send, api, save };
}
