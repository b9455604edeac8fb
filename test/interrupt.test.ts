// Ctrl+C while a server has sent half of an answer.
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import type { IncomingMessage } from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { createFile, writeZip } from "@skillberth/bundle";
import { describe, expect, test } from "vitest";
import { commit, git, sandbox, skillMd, snapshot, write } from "./support/sandbox.js";
import { inTerminal, KEYS } from "./support/terminal.js";
import { serve } from "./support/web.js";

type Box = ReturnType<typeof sandbox>;
type Answer = (request: IncomingMessage, body: Buffer) => { type: string; bytes: Buffer };

const SKILL = skillMd("demo");
const INTERRUPTED = 130;

function gitHost({ root }: Box): Answer {
  const repository = join(root, "repository");
  commit(repository, { "demo/SKILL.md": SKILL });
  git(repository, "config", "uploadpack.allowFilter", "true");
  const env = { PATH: process.env.PATH, GIT_PROTOCOL: "version=2" };
  return ({ method }, input) => {
    const isGreeting = method === "GET";
    const args = ["upload-pack", "--stateless-rpc", ...(isGreeting ? ["--advertise-refs"] : [])];
    return {
      type: `application/x-git-upload-pack-${isGreeting ? "advertisement" : "result"}`,
      bytes: spawnSync("git", [...args, repository], { input, env }).stdout,
    };
  };
}

/** Serves a trusted source at `path`, and can stop halfway through one answer. */
async function slowSource(box: Box, path: string, answer: Answer) {
  let stall: { at: (asked: string) => boolean; tell(request: IncomingMessage): void } | undefined;
  const { url } = await serve(async (request, response) => {
    const body = await buffer(request);
    const { type, bytes } = answer(request, body);
    response.writeHead(200, { "content-type": type, "content-length": bytes.length });
    if (!stall?.at(body.toString())) response.end(bytes);
    else response.write(bytes.subarray(0, bytes.length >> 1), () => stall?.tell(request));
  });
  const source = url + path;
  write(box.project, { ".skillberth/sources.json": JSON.stringify({ sources: [source] }) });
  const TMPDIR = write(join(box.root, "tmp"), {});
  const install = ["install", source, "-s", "demo", "-a", "claude-code", "-y"];
  const state = () =>
    Object.entries(snapshot(box.root)).filter(([it]) => !it.includes("/.skillberth/cache/"));

  /** Ends only once whatever was fetching has hung up, be it the command or a git of its. */
  const interrupt = async (at: (asked: string) => boolean, ...flags: string[]) => {
    const stalled = new Promise<IncomingMessage>((tell) => {
      stall = { at, tell };
    });
    const terminal = inTerminal(box, [...install, ...flags], { env: { TMPDIR } });
    const ended = terminal.exit().then(() => Promise.reject(new Error(terminal.screen())));
    const { socket } = await Promise.race([stalled, ended]);
    const closed = once(socket, "close").catch(() => {});
    terminal.press(KEYS.ctrlC);
    expect(await terminal.exit()).toBe(INTERRUPTED);
    await closed;
    stall = undefined;
  };
  const finish = (...flags: string[]) => box.run([...install, ...flags], { env: { TMPDIR } });
  return { interrupt, finish, state, TMPDIR };
}

const installed = ({ project }: Box) => snapshot(join(project, ".claude/skills"));

describe.runIf(process.platform !== "win32")("Ctrl+C during a fetch", () => {
  test("from git changes nothing, at any stage, and the next run works", async () => {
    const box = sandbox();
    const { interrupt, finish, state } = await slowSource(box, "/skills.git", gitHost(box));
    const before = state();
    const stages = [
      (asked: string) => asked.includes("command=ls-refs"),
      (asked: string) => asked.includes("deepen"),
      (asked: string) => asked.includes("command=fetch") && !asked.includes("deepen"),
    ];
    for (const stage of stages) {
      await interrupt(stage);
      expect(state()).toEqual(before);
    }
    expect(await finish()).toMatchObject({ status: 0 });
    expect(installed(box)).toEqual({ "demo/SKILL.md": SKILL });
  });

  test("of an archive keeps no half of it", async () => {
    const box = sandbox();
    const bytes = await writeZip([createFile("demo/SKILL.md", SKILL)]);
    const answer = () => ({ type: "application/zip", bytes });
    const { interrupt, finish } = await slowSource(box, "/demo.zip", answer);
    const before = snapshot(box.root);
    await interrupt(() => true);
    expect(snapshot(box.root)).toEqual(before);
    expect(await finish()).toMatchObject({ status: 0 });
    expect(installed(box)).toEqual({ "demo/SKILL.md": SKILL });
  });

  test("in a dry run leaves a temporary copy, which one a day later takes away", async () => {
    const box = sandbox();
    const { interrupt, finish, TMPDIR } = await slowSource(box, "/skills.git", gitHost(box));
    await interrupt((asked) => asked.includes("deepen"), "--dry-run");
    for (const name of fs.readdirSync(TMPDIR)) fs.utimesSync(join(TMPDIR, name), 0, 0);
    expect(await finish("--dry-run")).toMatchObject({ status: 0 });
    expect([fs.readdirSync(TMPDIR), snapshot(box.home)]).toEqual([[], {}]);
  });
});
