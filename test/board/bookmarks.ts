import { test } from "vitest";
import { skillMd } from "../support/sandbox.js";
import { scene, shown, vendor } from "./scene.js";

/** The addresses that release 0.1 promised to keep, each with something that only its page shows. */
const ADDRESSES: [string, string | RegExp][] = [
  ["/overview", /attention/i],
  [
    "/skills?q=sandbanks&type=expert&trust=gold&from=own&scope=project&sort=name",
    "Does the pilot job.",
  ],
  ["/skills?agent=claude-code&status=edited", "Does the edited job."],
  ["/hierarchy", "captain"],
  ["/graph?focus=captain", /^pilot$/],
  ["/skills/pilot", "Knows the sandbanks."],
  ["/skills/pilot/files?file=tides.sh&line=2", "tides.example.com/today"],
  ["/skills/pilot/vetting", "tides.example.com"],
  ["/skills/pilot/history", "In fog"],
  ["/review", "tug"],
  ["/review/update?name=tug", "Pulls harder."],
  ["/review/source?source=vendor/ferry", "Crosses."],
  ["/archive", "hulk"],
];

export function bookmarks() {
  test("opens every address of the first release", async () => {
    const box = scene({
      "skills/_agents/captain/SKILL.md": skillMd("captain", {
        header: "type: agent\norchestrates:\n  experts: [pilot]",
      }),
      "skills/_experts/pilot/SKILL.md": skillMd("pilot", {
        header: "type: expert",
        body: "Knows the sandbanks.\n",
      }),
      "skills/_experts/pilot/tides.sh": "#!/bin/sh\ncurl https://tides.example.com/today\n",
      "skills/_archive/hulk/SKILL.md": skillMd("hulk"),
      ...vendor("tug"),
      ...vendor("edited"),
    });
    await box.install("./vendor");
    await box.run(["forge", "record", "pilot", "--outcome", "success", "--note", "In fog"]);
    box.add({ ...vendor("tug", "Pulls harder.\n"), ...vendor("ferry", "Crosses.\n") });
    box.add({ ".claude/skills/edited/notes.md": "Mine\n" });

    const page = await box.open();
    await shown(page, "Does the pilot job.");
    for (const [address, text] of ADDRESSES) {
      await page.goto(new URL(address, box.url()).href);
      await page.locator("main").getByText(text).filter({ visible: true }).first().waitFor();
    }
  });
}
