// Holds what each real agent tells its model against what `viewOf` predicts.
import { cpSync, readdirSync } from "node:fs";
import { basename, delimiter, dirname, join } from "node:path";
import { discoverSkills, findHarness, viewOf } from "@skillberth/discover";
import { openWorkspace } from "@skillberth/workspace";
import { afterAll, describe, expect, test } from "vitest";
import { place } from "../support/place.js";
import { git } from "../support/sandbox.js";
import { type Comparison, compare } from "./compare.js";
import { DRIVERS, type Driver } from "./rig/drivers.js";
import { converse, installedVersion } from "./rig/run.js";
import { rootFor, SCENES } from "./scenes.js";

/** Real skills are not ours to choose, so a few may show a quirk that no rule is worth. */
const LEAST_AGREEMENT = 0.98;

const REAL_SKILLS = process.env.SKILLBERTH_AGENTS_SKILLS?.split(delimiter).filter(Boolean) ?? [];

type Box = ReturnType<typeof place>;

const entriesBelow = (folder: string) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => !entry.isDirectory() && entry.name.toLowerCase() === "skill.md")
    .map((entry) => join(entry.parentPath, entry.name));

async function listingIn(driver: Driver, { home, project }: Box, cwd = project) {
  git(project, "init", "--quiet");
  const { turns, stderr } = await converse(driver, { home, cwd });
  if (turns.length === 0) throw new Error(`${driver.id} never asked the model:\n${stderr}`);
  return driver.listing(turns[0]);
}

/** The folders of the skills below some others, in batches in which no two have the same name. */
function batchesOf(folders: string[], size: number): string[][] {
  const skills = folders.flatMap(entriesBelow).map(dirname).sort();
  const batches: string[][] = [];
  for (const skill of skills.filter((it) => !skills.some((top) => it.startsWith(`${top}/`)))) {
    const hasRoom = (batch: string[]) =>
      batch.length < size && !batch.some((other) => basename(other) === basename(skill));
    const batch = batches.find(hasRoom);
    if (batch) batch.push(skill);
    else batches.push([skill]);
  }
  return batches;
}

describe.each(DRIVERS)("$id", (driver) => {
  const figures: string[] = [];
  let builtIn: Set<string> | undefined;

  async function check(box: Box, cwd = box.project): Promise<Comparison> {
    builtIn ??= new Set((await listingIn(driver, place())).map(({ name }) => name));
    const files = entriesBelow(box.root).length;
    const listing = await listingIn(driver, box, cwd);
    const workspace = openWorkspace({ ...box.surroundings, cwd, env: {} });
    const discovery = discoverSkills(workspace, { everywhere: true });
    const view = await viewOf(findHarness(driver.id), workspace, discovery);
    const { cases, disagreements } = compare(view, listing, { files, builtIn });
    return { cases, disagreements: disagreements.map((line) => line.replace(`${box.root}/`, "")) };
  }

  function record(title: string, { cases, disagreements }: Comparison) {
    figures.push(`${title}: ${cases - disagreements.length} of ${cases} agree`);
    figures.push(...disagreements.map((line) => `  ${line}`));
  }

  afterAll(() => {
    process.stdout.write(
      `${[`${driver.id} ${installedVersion(driver)}`, ...figures].join("\n  ")}\n`,
    );
  });

  test.each(SCENES.filter(({ only }) => only?.includes(driver.id) ?? true))(
    "$title",
    async (scene) => {
      const box = place();
      box.add(scene.files(driver.id, box.home));
      const comparison = await check(box, box.pathOf(scene.cwd ?? ""));
      record(scene.title, comparison);
      expect(comparison.disagreements).toEqual([]);
    },
  );

  test.skipIf(REAL_SKILLS.length === 0)("real skills", async () => {
    const total: Comparison = { cases: 0, disagreements: [] };
    // Few enough for each to be at least named, so that no budget hides a wrong prediction.
    for (const batch of batchesOf(REAL_SKILLS, 170)) {
      const box = place();
      for (const folder of batch) {
        const target = box.pathOf(`${rootFor(driver.id)}/${basename(folder)}`);
        cpSync(folder, target, { recursive: true, verbatimSymlinks: true });
      }
      const { cases, disagreements } = await check(box);
      total.cases += cases;
      total.disagreements.push(...disagreements);
    }
    record("real skills", total);
    expect(1 - total.disagreements.length / total.cases).toBeGreaterThanOrEqual(LEAST_AGREEMENT);
  });
});
