// Of the skills below a folder that link to an existing file outside their own folder, how many
// export with no such link dangling, and how much they grow. Links are found here with a pattern,
// so that the figure does not rest on the exporter's own parser.
// Usage: node bench/export-links.mjs <folder>
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join, resolve, sep } from "node:path";
import { CLI } from "./measure.mjs";

const filesIn = (folder) =>
  fs.readdirSync(folder, { recursive: true }).map((path) => join(folder, path));

function linksOf(file) {
  const prose = fs.readFileSync(file, "utf8").replace(/^[ >]*(```+)[\s\S]*?^[ >]*\1/gm, "");
  return [...prose.matchAll(/\]\((?!\w+:|#|\/)([^)#\s]+)/g)].map(([, link]) =>
    resolve(dirname(file), link.replaceAll("%20", " ")),
  );
}

const linksOut = (skill) =>
  filesIn(skill)
    .filter((file) => file.endsWith(".md"))
    .flatMap(linksOf)
    .some((target) => !`${target}${sep}`.startsWith(skill + sep) && fs.existsSync(target));

const skills = filesIn(fs.realpathSync(process.argv[2]))
  .filter((file) => basename(file) === "SKILL.md")
  .map(dirname);
const affected = skills.filter(linksOut);

const scratch = fs.mkdtempSync(join(tmpdir(), "skillberth-bench-"));
const options = { cwd: scratch, env: { HOME: scratch, USERPROFILE: scratch }, maxBuffer: 2 ** 30 };
const args = [CLI, "export", ...affected, "--target", "dir", "--json"];
const results = JSON.parse(spawnSync(process.execPath, args, options).stdout).skills;

const growth = [];
let cut = 0;
for (const { path, file, error } of results) {
  if (error) {
    console.log(`failed: ${error.message}`);
    continue;
  }
  const dangling = filesIn(path)
    .filter((source) => source.endsWith(".md"))
    .flatMap((source) => {
      const copied = linksOf(join(file, source.slice(path.length)));
      const arrives = (link = "") =>
        link.startsWith(file) && fs.existsSync(link) && !link.endsWith("NOT-INCLUDED.md");
      return linksOf(source).filter(
        (link, index) => fs.existsSync(link) && !arrives(copied[index]),
      );
    });
  if (dangling.length > 0) console.log(`dangling: ${path}: ${dangling[0]}`);
  else {
    const [before, after] = [sizeOf(path), sizeOf(file)];
    growth.push({ bytes: after - before, times: after / before });
  }
  cut += Number(fs.existsSync(join(file, "_deps", "NOT-INCLUDED.md")));
}
fs.rmSync(scratch, { recursive: true });

function sizeOf(folder) {
  const stats = filesIn(folder).map((path) => fs.statSync(path));
  return stats.reduce((total, file) => total + (file.isFile() ? file.size : 0), 0);
}

console.log(`${growth.length} of ${affected.length} export whole, out of ${skills.length} skills.`);
console.log(`${cut} have onward links that were cut.`);
for (const measure of ["bytes", "times"]) {
  const sorted = growth.map((one) => one[measure]).sort((left, right) => left - right);
  console.log(
    `Growth in ${measure}: median ${sorted[sorted.length >> 1]}, largest ${sorted.at(-1)}.`,
  );
}
