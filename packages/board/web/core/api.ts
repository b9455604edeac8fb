import type { Done, Problem } from "../../src/wire.js";
import { recall, remember, Store } from "./store.js";

export const connection = new Store<"open" | "locked" | "lost">("open");

let token = takeToken();
// Opening the printed address in another tab unlocks this one too.
addEventListener("storage", () => {
  token = recall("local", "token") ?? token;
});

/** Moves the token out of the address, so that a bookmark or a shared screen does not hold it. */
function takeToken(): string {
  const url = new URL(location.href);
  const given = url.searchParams.get("token");
  if (given === null) return recall("local", "token") ?? "";
  remember("local", "token", given);
  url.searchParams.delete("token");
  history.replaceState(history.state, "", url);
  return given;
}

class Refusal extends Error {
  constructor(readonly problem: Problem) {
    super(problem.message);
  }
}

export function problemOf(error: unknown): Problem {
  if (error instanceof Refusal) return error.problem;
  return { code: "page-error", message: String(error), hint: "Reload the page." };
}

export async function request(path: string, body?: object, method = "POST"): Promise<Response> {
  const response = await fetch(`/api${path}`, {
    headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
    ...(body && { method, body: JSON.stringify(body) }),
  }).catch(() => {
    connection.set("lost");
    const hint = "Start it again with `skillberth board`.";
    throw new Refusal({ code: "unreachable", message: "The board does not answer.", hint });
  });
  connection.set(response.status === 401 ? "locked" : "open");
  if (!response.ok) throw new Refusal((await response.json()).error);
  return response;
}

export async function api<T>(path: string, body?: object, method?: string): Promise<T> {
  return (await request(path, body, method)).json();
}

/** Has the server do something. If it answers with a file, that is saved. */
export async function perform(path: string, body: object): Promise<Done> {
  const response = await request(path, body);
  if (!response.headers.has("Content-Disposition")) return response.json();
  const warnings = JSON.parse(
    decodeURIComponent(response.headers.get("Skillberth-Warnings") ?? "[]"),
  );
  return { message: `Downloaded ${await saveDownload(response, "download")}.`, warnings };
}

/** Saves one of a skill's files, which the API has at `source`. */
export async function downloadFile(source: string, path: string): Promise<Done> {
  const name = await saveDownload(await request(source), path.split("/").at(-1) ?? path);
  return { message: `Downloaded ${name}.`, warnings: [] };
}

export async function saveDownload(response: Response, fallback: string): Promise<string> {
  const sent = response.headers.get("Content-Disposition")?.split("''")[1];
  const link = document.createElement("a");
  link.download = sent ? decodeURIComponent(sent) : fallback;
  link.href = URL.createObjectURL(await response.blob());
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  return link.download;
}
