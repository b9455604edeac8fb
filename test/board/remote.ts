import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { join } from "node:path";
import { sha256 } from "@skillberth/bundle";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { commit, git, scratch, skillMd } from "../support/sandbox.js";
import { filesIn, serve } from "../support/web.js";
import { act, card, follow, go, press, scene, shown, sourcePage } from "./scene.js";

async function typeSource(page: Page, source: string) {
  await go(page, "Review");
  await page.getByLabel("Source").fill(source);
  await press(page, "Read and vet");
}

export function remoteSources() {
  test("a git server is asked only on request, and its update waits until it is approved", async () => {
    const repository = scratch();
    const release = (body: string) => {
      commit(repository, { "tug/SKILL.md": skillMd("tug", { body }) });
      git(repository, "update-server-info");
    };
    release("first\n");
    const host = await serve((request, response) => {
      request.url = request.url?.replace("/team/repo.git", "");
      filesIn(join(repository, ".git"))(request, response);
    });
    const box = scene();
    const page = await box.open(sourcePage(`${host.url}/team/repo.git`));
    await shown(page, "This has to be fetched");
    expect(host.paths()).toEqual([]);
    await press(page, "Use the network");
    await act(page, "Approve", "Read it");
    await shown(page, "Policy allows these bytes.");
    await act(page, "Install");
    await shown(page, "they are in place");

    release("second\n");
    const asked = host.paths().length;
    await go(page, "Review");
    await shown(page, "Nothing waits");
    expect(host.paths()).toHaveLength(asked);
    await press(page, "Check for updates");
    await shown(page, "Its source has changed");
    await follow(page, "tug");
    await page.locator("ins", { hasText: "second" }).waitFor();
    await act(page, "Approve", "Read it");
    await shown(page, "Policy allows these bytes.");
    await go(page, "Review");
    await shown(card(page, "Not in place"), "An update is ready");
    await shown(page, "Nothing waits");

    host.stop();
    await press(page, "Check for updates");
    await shown(card(page, "Not read"), "tug");
  });

  test("reads from an index and from npm, waits for a slow server, and retries a failing one", async () => {
    const cwd = scratch({ "package/SKILL.md": skillMd("kit") });
    const tarball = execFileSync("tar", ["czf", "-", "package"], { cwd });
    const listed = (name: string) => ({
      ...{ name, type: "skill-md", description: name, url: `/${name}.md` },
      digest: `sha256:${sha256(skillMd(name))}`,
    });
    let [isFailing, answerSlowly] = [true, () => {}];
    const host = await serve(({ url }, response) => {
      const dist = {
        tarball: `${host.url}/kit.tgz`,
        shasum: createHash("sha1").update(tarball).digest("hex"),
      };
      const answers = {
        "/.well-known/agent-skills/index.json": JSON.stringify({
          $schema: "https://schemas.agentskills.io/discovery/0.2.0/schema.json",
          skills: [listed("ferry"), listed("yawl")],
        }),
        "/ferry.md": skillMd("ferry"),
        "/yawl.md": skillMd("yawl"),
        "/kit": JSON.stringify({
          versions: { "1.0.0": { version: "1.0.0", dist } },
          "dist-tags": { latest: "1.0.0" },
        }),
        "/kit.tgz": tarball,
      };
      if (url === "/slow/SKILL.md") answerSlowly = () => response.end(skillMd("slow"));
      else if (url === "/kit" && isFailing) response.writeHead(500).end();
      else response.writeHead(url in answers ? 200 : 404).end(answers[url]);
    });
    const box = scene({
      ".npmrc": `registry=${host.url}\n`,
      "~/.skillberth/config.json": '{"network": {"retries": 0}}',
    });
    const page = await box.open();
    const reviewOf = (name: string) => page.getByRole("heading", { name, level: 1 }).waitFor();

    await typeSource(page, `${host.url}/slow/SKILL.md`);
    await shown(page, "Fetching and vetting");
    await expect.poll(host.paths).toContain("/slow/SKILL.md");
    // The board answers meanwhile, and the late answer takes nobody's page away.
    await typeSource(page, host.url);
    await shown(page, "Untrusted");
    answerSlowly();
    await follow(page, "yawl");
    await reviewOf("yawl");

    await typeSource(page, "npm:kit");
    await shown(page.getByRole("alert"), "500");
    isFailing = false;
    await press(page, "Try again");
    await reviewOf("kit");
    await act(page, "Approve", "Read it");
    await shown(page, "Policy allows these bytes.");
    await act(page, "Install");
    await shown(page, "Installed kit");
  });
}
