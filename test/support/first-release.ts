// A project and a home folder as the first release left them, with the project's path replaced by
// /project. It ran sync, load, retire, forge record, forge draft, forge revise and annotate.
import fs from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { sha256 } from "@skillberth/bundle";
import { place } from "./place.js";
import { type FileSpec, REPOSITORY } from "./sandbox.js";

const SAMPLE = join(REPOSITORY, "test/samples/library/first-release");
const DATABASE = "~/.skillberth/library.db";
const SNAPSHOTTED = [
  "skills",
  "skills/notes/SKILL.md",
  "skills/ops/deploy/SKILL.md",
  "skills/_workflows/flow.md",
];

/** Those files in a scratch project, with each path and hash of a path made its own. */
export function firstRelease() {
  const box = place({ [DATABASE]: fs.readFileSync(`${SAMPLE}.db`) });
  const hashOf = (path: string) => sha256(path).slice(0, 16);
  let text = fs.readFileSync(`${SAMPLE}.json`, "utf8").replaceAll("/project/", `${box.project}/`);
  for (const path of SNAPSHOTTED) {
    text = text.replaceAll(hashOf(`/project/${path}`), hashOf(box.pathOf(path)));
  }
  box.add(JSON.parse(text) as Record<string, FileSpec>);

  const database = new (createRequire(import.meta.url)("libsql"))(box.pathOf(DATABASE));
  const moved = (column: string) => `${column} = replace(${column}, '/project', ?1)`;
  database.prepare(`UPDATE skills SET ${moved("root")}, ${moved("path")}`).run([box.project]);
  database.prepare(`UPDATE loads SET ${moved("project")}`).run([box.project]);
  database.close();
  return box;
}
