import { readCommits } from "../../../../tools/commits.mjs";

const touches =
  (pattern) =>
  ({ files }) =>
    files.some((file) => pattern.test(file));
const RISKS = {
  "breaks compatibility": ({ breaking }) => breaking,
  "changes stored data": touches(/migration|schema/i),
  "changes dependencies": touches(/lock|requirements/i),
  "is large": ({ files }) => files.length > 20,
};

const flagged = readCommits(process.argv[2]).flatMap((commit) => {
  const risks = Object.keys(RISKS).filter((risk) => RISKS[risk](commit));
  return risks.length > 0 ? `${commit.hash} ${commit.summary}: ${risks.join(", ")}` : [];
});
console.log(flagged.join("\n") || "No commit stands out.");
