import fs from "node:fs";
import { loadPolicy, revokeReviews } from "@skillberth/trust";
import { expect, test } from "vitest";
import { eventually, visit } from "../support/browser.js";
import { skillMd } from "../support/sandbox.js";
import {
  act,
  card,
  confirm,
  follow,
  go,
  item,
  LEAK,
  names,
  press,
  refused,
  scene,
  shown,
  sourcePage,
  vendor,
} from "./scene.js";

const PROSE = Array.from(
  { length: 60 },
  (_, at) => `Step ${at} moors barge ${at * 7} at berth ${at * 3}.`,
).join("\n");

export function truth() {
  test("says what is on disk after a pull and after an edit, and settles both", async () => {
    const [me, teammate] = [scene(vendor("tug", "old\n")), scene(vendor("tug", "new\n"))];
    await Promise.all([me.install("./vendor"), teammate.install("./vendor")]);
    me.add({
      ...vendor("tug", "new\n"),
      ".skillberth/lock.json": teammate.read(".skillberth/lock.json"),
    });
    const copy = ".claude/skills/tug/SKILL.md";
    const page = await me.open("/skills/tug");
    const byline = () => page.locator(".byline").innerText();

    await eventually(byline).toMatch(/Trusted.*Stale/s);
    await follow(page, "Review and restore");
    await shown(page, "Refused until someone approves");
    expect(await page.locator(".passage").innerText()).toMatch(/^Approved.*Incoming/s);
    await act(page, "Approve", "Read it");
    await shown(page, "Policy allows these bytes.");
    await act(page, "Restore");
    await shown(page, "they are in place");

    me.add({ [copy]: skillMd("tug", { body: "new\nmine\n" }) });
    await visit(page, "/review/locked?name=tug");
    await shown(page, "the copy on disk has been edited");
    await visit(page, "/skills/tug");
    await eventually(byline).toMatch(/Untrusted.*Edited/s);
    await follow(page, "See the edit");
    await page.locator("ins", { hasText: "mine" }).waitFor();
    await follow(page, "Keep and review it");
    await act(page, "Approve", "My own line");
    await shown(page, "they are in place");
    await page.goBack();
    await eventually(byline).toMatch(/Trusted.*Edited/s);
    await act(page, "Restore the locked bytes");
    await eventually(byline).toMatch(/Trusted.*In step/s);
    expect(me.read(copy)).not.toContain("mine");
  });

  test("the queue follows each decision, and a ban catches a renamed copy and says why", async () => {
    const box = scene({
      ".claude/skills/barge/SKILL.md": skillMd("barge", { body: PROSE }),
      ".claude/skills/ferry/SKILL.md": skillMd("ferry"),
      ".claude/skills/yawl/SKILL.md": skillMd("yawl"),
      ...vendor("lighter", `${PROSE}\nOne more line.\n`),
    });
    const page = await box.open("/review");
    const waiting = () => card(page, "Waiting").getByRole("link").allTextContents();
    await eventually(waiting).toEqual(["barge", "ferry", "yawl"]);
    await follow(page, "barge");
    await act(page, "Block", "It sinks");
    await shown(page, "Banned: It sinks");
    await go(page, "Review");
    await page.getByRole("heading", { name: "2 skills" }).waitFor();
    expect(await waiting()).toEqual(["ferry", "yawl"]);

    await press(page, "Approve these");
    await page.getByLabel("Reason").fill("Only prose");
    await page.getByLabel("yawl").uncheck();
    await confirm(page);
    await eventually(waiting).toEqual(["yawl"]);
    await go(page, "Decisions");
    await shown(item(card(page, "Banned"), "barge"), "It sinks");
    await act(item(card(page, "Approved"), "ferry"), "Revoke");
    await shown(page, "No review is recorded");
    await eventually(() => page.locator(".sidebar .waiting").innerText()).toBe("2");

    await visit(page, "/skills/barge");
    await shown(page, "Banned: It sinks");
    await visit(page, sourcePage("./vendor/lighter"));
    await shown(page, "it is a copy of barge");
    await act(page, "Unblock");
    await shown(page, "Refused until someone approves");
  });

  test("an update is compared with approved bytes alone, and can be read whole", async () => {
    const box = scene(vendor("tug", "first\n", { "same.md": "Never changed\n" }));
    await box.approve("./vendor/tug");
    box.add(vendor("tug", "first\nsecond\n"));
    const [{ after }] = (await box.install("./vendor/tug")).changes;
    await revokeReviews(box.options.scope, after.digest);
    box.add(vendor("tug", "first\nsecond\nthird\n"));
    const page = await box.open("/review/update?name=tug");

    await eventually(() => page.locator("ins").allTextContents()).toEqual(["second", "third"]);
    expect(await page.locator(".sides").innerText()).toMatch(/^Approved/);
    await follow(page, "Whole skill");
    await follow(page, "same.md");
    await shown(page, "Never changed");

    await revokeReviews(box.options.scope, "tug");
    await visit(page, "/review/update?name=tug");
    await page.getByRole("heading", { name: "2 files" }).waitFor();
    await shown(card(page, "The open file"), "first");
  });

  test("a secret can be revealed, and each finding that is accepted is shown", async () => {
    const token = `ghp_${"aB3dE5gH7jK9mN1pQ2sT4vW6yZ8cF0hL2nR4"}`;
    const scripts = { "a.sh": `${LEAK}\n`, "b.sh": `echo b\n${LEAK}/b\n` };
    const box = scene(vendor("tug", `Use ${token} to sign in.\n`, scripts));
    const page = await box.open(sourcePage("./vendor/tug"));
    await shown(page, "is masked on 1 line");
    expect(await page.locator("main").innerText()).not.toContain(token);
    await press(page, "Reveal");
    await shown(page, token);

    await press(page, "Approve");
    const listed = await page.locator(".acceptance .where").allTextContents();
    expect(listed).toEqual(expect.arrayContaining(["a.sh:1", "b.sh:2"]));
    for (const box of await page.locator("dialog [name=accept]").all()) await box.check();
    await page.getByLabel("Reason").fill("A test of ours");
    await confirm(page);
    await shown(page, "Policy allows these bytes.");
    const [{ review }] = (await loadPolicy(box.workspace, box.options.scope)).reviews;
    const files = listed.map((where) => where.split(":")[0]);
    expect(review.accepted.map(({ file }) => file).sort()).toEqual(files.sort());
  });

  test("bytes that change under a reviewer are shown afresh, and nothing is approved", async () => {
    const box = scene(vendor("tug", "first\n"));
    const page = await box.open(sourcePage("./vendor/tug"));
    await press(page, "Approve");
    box.add(vendor("tug", "swapped\n"));
    await page.getByLabel("Reason").fill("Read it");
    await confirm(page);
    await shown(page, "has changed since it was shown");
    await shown(card(page, "The open file"), "swapped");
    expect([await page.locator("dialog").count(), box.has(".skillberth/reviews")]).toEqual([
      0,
      false,
    ]);

    box.add({ ".skillberth/sources.json": '{"untrusted": "rewrite-only"}' });
    await page.reload();
    await act(page, "Rewrite");
    await page.locator(".cm-content", { hasText: "name: tug" }).waitFor();
  });

  test("each skill of a source says whether it is approved, banned or installed", async () => {
    const box = scene({
      ...vendor("barge", PROSE),
      ...vendor("ferry"),
      ...vendor("tug"),
      ...vendor("yawl"),
    });
    await box.block("./vendor/barge", "It sinks");
    await box.approve("./vendor/ferry");
    await box.install("./vendor/tug");
    const page = await box.open(sourcePage("./vendor"));
    const marks = (name: string) => item(page, name).locator(".badge, .trust").allTextContents();
    await eventually(() => marks("barge")).toEqual(["Blacklisted"]);
    expect(await marks("ferry")).toEqual(["Approved", "Trusted"]);
    expect(await marks("tug")).toEqual(["Installed", "Approved", "Trusted"]);
    expect(await marks("yawl")).toEqual(["Untrusted"]);
  });

  test("shows both sides of each conflict, and takes a choice for each", async () => {
    const text = (top: string, bottom: string) => `${top}\n\none\ntwo\nthree\n\n${bottom}\n`;
    const box = scene(vendor("tug", text("top", "bottom"), { "gone.md": "old\n" }));
    await box.install("./vendor/tug");
    box.add({
      ...vendor("tug", text("their top", "their bottom")),
      ".claude/skills/tug/SKILL.md": skillMd("tug", { body: text("my top", "my bottom") }),
      ".claude/skills/tug/gone.md": "mine\n",
    });
    fs.rmSync(box.pathOf("vendor/tug/gone.md"));
    await box.approve("./vendor/tug");
    const page = await box.open("/review/update?name=tug");

    await shown(page, "2 files changed");
    await act(page, "Update");
    await refused(page, "changed both here and at its source");
    const sides = await page.locator(".dispute pre").allTextContents();
    expect(sides).toEqual(["my top", "their top", "my bottom", "their bottom"]);
    const dispute = (name: string) => page.getByRole("group", { name });
    await dispute("SKILL.md, line 5").getByLabel("Keep mine").check();
    await dispute("SKILL.md, line 11").getByLabel("Take the incoming").check();
    await dispute("gone.md").getByLabel("The source deleted it").check();
    await confirm(page);
    await shown(page, "Updated tug");
    expect(box.read(".claude/skills/tug/SKILL.md")).toContain(text("my top", "their bottom"));
    expect(box.has(".claude/skills/tug/gone.md")).toBe(false);
  });

  test("tells of conflict markers and missing needs, and searches what an agent sees", async () => {
    const box = scene({
      "skills/merged/SKILL.md": skillMd("merged", {
        body: "<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n",
      }),
      "skills/captain/SKILL.md": skillMd("captain", {
        header: "dependencies:\n  skills: [stowaway]",
      }),
      "skills/pilot/SKILL.md": skillMd("pilot", { body: "Knows the sandbanks.\n" }),
      "skills/tug/SKILL.md": skillMd("tug"),
      ".claude/skills/tug/SKILL.md": skillMd("tug", { body: "Avoids the sandbanks.\n" }),
    });
    await box.install("pilot");
    const page = await box.open("/skills?agent=claude-code&q=sandbanks");
    await eventually(async () => (await names(page)).sort()).toEqual(["pilot", "tug"]);
    await go(page, "Overview");
    await shown(item(card(page, "Incomplete"), "captain"), "needs stowaway");
    await visit(page, "/skills/merged/files");
    await shown(page.getByRole("list", { name: "Validation" }), /conflict/i);
    expect(await page.getByText("Valid by").count()).toBe(0);
  });
}
