import { readCommits } from "../../../../tools/commits.mjs";

const HEADINGS = { feat: "Added", fix: "Fixed", perf: "Faster" };

const sections = new Map(
  ["Breaking", ...Object.values(HEADINGS), "Other"].map((title) => [title, []]),
);
for (const { breaking, type, summary, hash } of readCommits(process.argv[2])) {
  const title = breaking ? "Breaking" : Object.hasOwn(HEADINGS, type) ? HEADINGS[type] : "Other";
  sections.get(title).push(`- ${summary} (${hash})`);
}
for (const [title, lines] of sections) {
  if (lines.length > 0) console.log(`## ${title}\n\n${lines.join("\n")}\n`);
}
