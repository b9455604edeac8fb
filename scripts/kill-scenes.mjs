// One scene for each command that writes. `given` lists what comes before it: a command, files to
// write (null deletes), or a function from paths to either. Paths are relative to the project.
// `status` is what the command exits with, where that is not 0. A `stepwise` command writes whole
// files in a safe order with no journal, so only running it again finishes it.

const NAMES = ["alpha", "beta"];
const REASON = ["--reason", "For the run"];
const REGISTRY = ["--registry", "../registry"];

export function skill(folder, version = "1.0.0") {
  const name = folder.split("/").at(-1);
  const header = `---\nname: ${name}\ndescription: Does the ${name} job.\nversion: ${version}\n---\n`;
  const parts = [0, 1, 2].map((part) => [
    `${folder}/parts/${part}.txt`,
    `${name} ${version} ${part}\n`.repeat(500),
  ]);
  return { [`${folder}/SKILL.md`]: `${header}# ${name}\n`, ...Object.fromEntries(parts) };
}

const skillsIn = (folder, version) =>
  Object.assign({}, ...NAMES.map((name) => skill(`${folder}/${name}`, version)));

const INSTALL = ["install", "../source", "-s", "*", "-a", "claude-code", "codex"];
const EDITS = {
  ".claude/skills/alpha/mine.md": "An edit\n",
  ".claude/skills/beta/node_modules/kept.js": "A dependency\n",
};
const OFFERED = [skillsIn("../source")];
const EDITED = [...OFFERED, INSTALL, EDITS];
const BEHIND = [...EDITED, skillsIn("../source", "2.0.0")];
const QUARANTINE = ["audit", "--quarantine"];

const OUTSIDE = [skill("../outside/stranger")];
const APPROVE = ["approve", "../outside/stranger", ...REASON];
const BLOCK = ["block", "../outside/stranger", ...REASON];

const OWN = [skillsIn("skills")];
const PUBLISH = ["publish", ...REGISTRY];
const EXPORT_FOLDER = ["export", "alpha", "--target", "dir", "-o", "../out/alpha"];

const LOG = { "work.log": "$ tar czf logs.tgz logs\n$ tar tzf logs.tgz\n" };
const DRAFT = [
  ...["forge", "draft", "pack-logs", "--evidence", "work.log", "--recurs", "4"],
  ...["--description", "Packs logs.", "--phrase", "pack the logs", "free some disk"],
];
const DRAFT_ENTRY = ".skillberth/drafts/pack-logs/SKILL.md";
const editDraft = (edit) => (read) => ({ [DRAFT_ENTRY]: edit(read(DRAFT_ENTRY)) });
const fillIn = (text) =>
  text.replace(/TODO\(forge\): write one.*/, "true").replace(/TODO\(forge\).*/g, "it is empty.");
const DRAFTED = [LOG, DRAFT, editDraft(fillIn)];
const COMMIT = ["forge", "commit", "pack-logs"];
const REVISE = [
  ...["forge", "revise", "pack-logs", "--failure", "It was slow."],
  ...["--evidence", "work.log", "--step", "1"],
];

export const SCENES = {
  install: { given: OFFERED, run: INSTALL },
  "install --link": { given: OFFERED, run: [...INSTALL, "--link"] },
  "install --approve": {
    given: OUTSIDE,
    run: ["install", "../outside/stranger", "--approve", ...REASON],
  },
  "install (restore)": { given: [...EDITED, { ".agents": null }], run: ["install"] },
  update: { given: BEHIND, run: ["update"] },
  rollback: { given: [...BEHIND, ["update"]], run: ["rollback", "alpha"] },
  remove: { given: EDITED, run: ["remove", ...NAMES, "--overwrite"] },
  disable: { given: EDITED, run: ["disable", ...NAMES] },
  enable: { given: [...EDITED, ["disable", ...NAMES]], run: ["enable", ...NAMES] },
  pin: { given: EDITED, run: ["pin", ...NAMES] },
  unpin: { given: [...EDITED, ["pin", ...NAMES]], run: ["unpin", ...NAMES] },
  import: { given: [skillsIn(".claude/skills")], run: ["import", "--approve", ...REASON] },

  approve: { given: OUTSIDE, run: APPROVE },
  block: { given: OUTSIDE, run: BLOCK },
  unblock: { given: [...OUTSIDE, BLOCK], run: ["unblock", "../outside/stranger"] },
  "trust add": { given: OUTSIDE, run: ["trust", "add", "../outside"] },
  "trust remove": { given: OFFERED, run: ["trust", "remove", "../source"] },
  "trust revoke": { given: [...OUTSIDE, APPROVE], run: ["trust", "revoke", "stranger"] },
  "audit --quarantine": { given: EDITED, run: QUARANTINE, status: 1 },
  "audit --restore": { given: [...EDITED, QUARANTINE], run: ["audit", "--restore", "alpha"] },
  rewrite: {
    given: [skill(".claude/skills/stranger")],
    run: ["rewrite", ".claude/skills/stranger"],
  },
  "vet -o": {
    given: OUTSIDE,
    run: ["vet", "../outside/stranger", "-o", "../out/report.md"],
    stepwise: true,
  },
  keygen: { given: [], run: ["keygen"] },

  create: { given: [], run: ["create", "fresh", "--description", "Does a new job."] },
  bump: { given: OWN, run: ["bump", "alpha", "minor", "-m", "More"] },
  migrate: { given: OWN, run: ["migrate", "--author", "Team"] },
  "validate --fix": {
    given: [{ "skills/loose/skill.md": "---\nname: loose\ndescription: Note: a job.\n---\n" }],
    run: ["validate", "skills", "--fix"],
  },
  "forge draft": { given: [LOG], run: DRAFT },
  "forge commit": { given: DRAFTED, run: COMMIT },
  "forge revise": { given: [...DRAFTED, COMMIT], run: REVISE },
  "forge commit (a revision)": {
    given: [...DRAFTED, COMMIT, REVISE, editDraft((text) => text.replace("czf", "cf"))],
    run: COMMIT,
  },
  "forge record": { given: OWN, run: ["forge", "record", "alpha", "--outcome", "success"] },
  "forge setup": { given: [], run: ["forge", "setup", "-a", "claude-code"], stepwise: true },
  retire: { given: OWN, run: ["retire", "alpha", "--successor", "beta"] },
  archive: { given: OWN, run: ["archive", "alpha"] },
  restore: { given: [...OWN, ["archive", "alpha"]], run: ["restore", "alpha"] },
  "sync --restore": {
    given: [...OWN, ["sync"], { "skills/alpha": null }],
    run: ["sync", "--restore", "alpha"],
  },
  "reload --approve": {
    given: [["create", "hello", "--type", "handler", "--description", "Greets."]],
    run: ["reload", "--approve"],
    // It tries the code in a private copy before it records the consent.
    stepwise: true,
  },

  export: { given: OWN, run: ["export", "--all", "-o", "../out"], stepwise: true },
  "export over a folder": {
    given: [...OWN, EXPORT_FOLDER, skillsIn("skills", "2.0.0")],
    run: EXPORT_FOLDER,
  },
  publish: { given: OWN, run: PUBLISH, stepwise: true },
  yank: {
    given: [...OWN, PUBLISH],
    run: ["yank", "alpha@1.0.0", ...REASON, ...REGISTRY],
    stepwise: true,
  },
};
