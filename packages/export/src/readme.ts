import type { Manifest } from "@skillberth/bundle";
import { blank, commandLine, next, suggestName } from "@skillberth/schema";

/** A name that is safe as one part of a path. A valid name is kept as it is. */
export function safeFolderName(name: string): string {
  return /^[\p{L}\p{N}_][\p{L}\p{N}_.-]{0,63}$/u.test(name)
    ? name
    : (suggestName(name) ?? "unnamed");
}

/** The bundle's README.md: enough to use the skill with nothing but `unzip`. */
export function renderReadme(manifest: Manifest): string {
  const { name, version, description, digest, gathered = [], requirements } = manifest;
  const folder = safeFolderName(name);
  const needs = Object.entries({
    Programs: requirements?.programs ?? [],
    "npm packages": requirements?.npm ?? [],
    "PyPI packages": requirements?.pypi ?? [],
    "Other skills, to install beside it": Object.entries(manifest.dependencies.skills).map(
      ([skill, range]) => `${skill}@${range}`,
    ),
  }).filter(([, names]) => names.length > 0);

  const install = commandLine(next("install", { subject: blank("this file") }));
  const sections = [
    [`# ${plain(version === null ? name : `${name} ${version}`)}`],
    description === null ? [] : [plain(description)],
    ["## Use it"],
    [
      "The skill is the `skill` folder. Read `skill/SKILL.md`, then copy the folder to where your",
      "agent looks for skills: `.claude/skills` for Claude Code, `.agents/skills` for most others.",
    ],
    ["```sh", "mkdir -p .claude/skills", `cp -R skill .claude/skills/${folder}`, "```"],
    [`With Skillberth, \`${install}\` checks it and does the same.`],
    ["## Requirements"],
    needs.length === 0
      ? ["None were found in its files."]
      : needs.map(([title, names]) => `- ${title}: ${names.map(plain).join(", ")}`),
    gathered.length === 0 ? [] : ["## Files copied in"],
    gathered.map(
      (file) =>
        `- ${plain(file.path)}${file.version === null ? "" : ` ${plain(file.version)}`}, needed by ${file.neededBy.map(plain).join(", ")}`,
    ),
    ["## Check it"],
    [
      `\`manifest.json\` lists the SHA-256 of each file. This prints \`${digest.replace("sha256:", "")}\`:`,
    ],
    [
      "```sh",
      "cd skill && find . -type f | cut -c3- | LC_ALL=C sort | tr '\\n' '\\0' | xargs -0 sha256sum -- | sha256sum",
      "```",
    ],
  ];
  return `${sections.flatMap((lines) => (lines.length > 0 ? lines.join("\n") : [])).join("\n\n")}\n`;
}

/** The author's text on one line, with nothing left that Markdown would make a link, tag or block of. */
function plain(text: string): string {
  return text
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim()
    .replace(/[\\`*[\]<]|^[#>~]/g, "\\$&");
}
