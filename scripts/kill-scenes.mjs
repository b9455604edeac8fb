// One scene for each command that writes. `given` lists what comes before it: a command, files to
// write (null deletes), or a function from paths to either. Paths are relative to the project.
// `status` is what the command exits with, where that is not 0. A `stepwise` command writes whole
// files in a safe order with no journal, so only running it again finishes it, after the steps of
// `startOver`. With `answers`, pairs of a prompt and keys, it runs on a terminal.
import { generateKeyPairSync } from "node:crypto";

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

const { publicKey, privateKey } = generateKeyPairSync("ed25519");
const APPROVER = { name: "Security", key: `ed25519:${publicKey.export({ format: "jwk" }).x}` };
const UNDER_APPROVERS = {
  "../key.pem": privateKey.export({ format: "pem", type: "pkcs8" }),
  ".skillberth/sources.json": JSON.stringify({ approvers: [APPROVER] }),
};
const KEY = ["--key", "../key.pem"];
const ASK = ["install", "../outside/stranger"];

const PLUGIN = {
  ...skill("../outside/kit/skills/stranger"),
  "../outside/kit/.claude-plugin/plugin.json": JSON.stringify({ name: "kit" }),
  "../outside/kit/commands/greet.md": "Greet the user.\n",
};

const setOf = (...skills) => ({
  "../set.json": JSON.stringify({ name: "team", sources: [{ source: "./source", skills }] }),
});
const FOLLOW_SET = ["install", "--set", "../set.json", "-a", "claude-code", "codex"];

const SETTINGS = { ".claude/settings.json": '{ "model": "mine" }\n' };
const GUARD = ["guard", "install", "-a", "claude-code", "codex", "opencode"];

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

const COMMITTED = [
  ["git", "init", "--initial-branch=main"],
  ["git", "config", "user.name", "Tester"],
  ["git", "config", "user.email", "tester@example.com"],
  ["git", "add", "--all"],
  ["git", "commit", "--message", "Start"],
];

const BY_HAND = [skill(".claude/skills/stranger")];
const APPROVING = [
  ["Quit", "a"],
  ["What did you check?", "All of it\r"],
];

const ANSWER = { type: "item.completed", item: { id: "1", type: "agent_message", text: "Done" } };
const EVALUATED = {
  "../bin/codex": `#!/bin/sh\ncat > prompt.txt\necho '${JSON.stringify(ANSWER)}'\necho '{"type":"turn.completed"}'\n`,
  "skills/alpha/evals/evals.json": JSON.stringify(
    ["One", "Two"].map((prompt) => ({
      prompt,
      should_trigger: false,
      assertions: [{ type: "contains", value: "Done" }],
    })),
  ),
};

export const SCENES = {
  install: { given: OFFERED, run: INSTALL },
  "install --link": { given: OFFERED, run: [...INSTALL, "--link"] },
  "install --approve": {
    given: OUTSIDE,
    run: ["install", "../outside/stranger", "--approve", ...REASON],
  },
  "install (restore)": { given: [...EDITED, { ".agents": null }], run: ["install"] },
  "install (refused)": { given: OUTSIDE, run: ASK, status: 3 },
  "install --key": {
    given: [...OUTSIDE, UNDER_APPROVERS],
    run: [...ASK, "--approve", ...KEY, ...REASON],
  },
  "install (a request)": {
    given: [...OUTSIDE, ASK],
    run: [...ASK, "--approve", ...REASON],
    stepwise: true,
  },
  "install --dir": { given: OFFERED, run: ["install", "../source", "-s", "*", "--dir", "vendor"] },
  "install --set": { given: [...OFFERED, setOf(...NAMES)], run: FOLLOW_SET },
  "install --set (all refused)": {
    given: [...OFFERED, setOf(...NAMES), { ".skillberth/sources.json": "{}" }],
    run: [...FOLLOW_SET],
    status: 3,
    stepwise: true,
  },
  "install (on a terminal)": {
    given: OUTSIDE,
    run: [...ASK, "-a", "claude-code"],
    answers: APPROVING,
  },
  "install (a changed set)": {
    given: [...OFFERED, setOf("alpha"), FOLLOW_SET, setOf("beta")],
    run: ["install"],
  },
  "update --prune": {
    given: [...OFFERED, INSTALL, { "../source/beta": null }, skill("../source/gamma")],
    run: ["update", "--prune"],
  },
  "remove --source": { given: [...OFFERED, INSTALL], run: ["remove", "--source", "../source"] },
  update: { given: BEHIND, run: ["update"] },
  "update --decline": {
    given: [...OFFERED, INSTALL, skill("../source/gamma")],
    run: ["update", "--decline", "gamma"],
  },
  "update --branch": {
    given: [...OFFERED, INSTALL, ...COMMITTED, skillsIn("../source", "2.0.0")],
    run: ["update", "--branch", "skills/update"],
    stepwise: true,
    startOver: [["git", "switch", "--discard-changes", "main"]],
  },
  rollback: { given: [...BEHIND, ["update"]], run: ["rollback", "alpha"] },
  remove: { given: EDITED, run: ["remove", ...NAMES, "--overwrite"] },
  disable: { given: EDITED, run: ["disable", ...NAMES] },
  enable: { given: [...EDITED, ["disable", ...NAMES]], run: ["enable", ...NAMES] },
  pin: { given: EDITED, run: ["pin", ...NAMES] },
  unpin: { given: [...EDITED, ["pin", ...NAMES]], run: ["unpin", ...NAMES] },
  import: { given: [skillsIn(".claude/skills")], run: ["import", "--approve", ...REASON] },

  approve: { given: OUTSIDE, run: APPROVE },
  "approve --key": { given: [...OUTSIDE, UNDER_APPROVERS], run: [...APPROVE, ...KEY] },
  "approve (a request)": { given: [...OUTSIDE, ASK], run: APPROVE, stepwise: true },
  "approve (a plugin)": { given: [PLUGIN], run: ["approve", "../outside/kit", ...REASON] },
  "review (approving)": { given: BY_HAND, run: ["review"], answers: APPROVING },
  "review (a request)": {
    given: [...OUTSIDE, ASK],
    run: ["review"],
    answers: APPROVING,
    stepwise: true,
  },
  "review (blocking)": {
    given: BY_HAND,
    run: ["review"],
    answers: [
      ["Quit", "b"],
      ["Why is it blocked?", "Harmful\r"],
      ["to quarantine", "n"],
    ],
  },
  block: { given: OUTSIDE, run: BLOCK },
  unblock: { given: [...OUTSIDE, BLOCK], run: ["unblock", "../outside/stranger"] },
  "trust add": { given: OUTSIDE, run: ["trust", "add", "../outside"] },
  "trust remove": { given: OFFERED, run: ["trust", "remove", "../source"] },
  "trust revoke": { given: [...OUTSIDE, APPROVE], run: ["trust", "revoke", "stranger"] },
  "trust export": { given: [...OUTSIDE, APPROVE], run: ["trust", "export"] },
  "guard install": { given: [SETTINGS], run: GUARD },
  "guard install --switch-off": {
    given: [SETTINGS, skill(".claude/skills/stranger")],
    run: [...GUARD, "--switch-off"],
  },
  "guard remove": { given: [SETTINGS, GUARD], run: ["guard", "remove"] },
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

  init: { given: [skillsIn("catalog")], run: ["init", "--ci", "both", "--from", "^1.0.0"] },
  create: { given: [], run: ["create", "fresh", "--description", "Does a new job."] },
  bump: { given: OWN, run: ["bump", "alpha", "minor", "-m", "More"] },
  "bump --all": { given: OWN, run: ["bump", "--all", "-m", "More"] },
  migrate: { given: OWN, run: ["migrate", "--author", "Team"] },
  "validate --fix": {
    given: [{ "skills/loose/skill.md": "---\nname: loose\ndescription: Note: a job.\n---\n" }],
    run: ["validate", "skills", "--fix"],
  },
  "validate --fix-names": {
    given: [{ "skills/loose/SKILL.md": "---\nname: Loose Ends\ndescription: A job.\n---\n" }],
    run: ["validate", "skills", "--fix-names"],
  },
  eval: {
    given: [...OWN, EVALUATED],
    run: ["eval", "alpha", "-a", "codex", "--repeats", "1"],
    stepwise: true,
  },
  test: { given: [...DRAFTED, COMMIT], run: ["test", "pack-logs"] },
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
  "export a marketplace": {
    given: OWN,
    run: ["export", "--all", "--target", "marketplace", "-o", "../out"],
  },
  "export-agent": { given: OWN, run: ["export-agent", "alpha"] },
  deprecate: {
    given: [...OWN, PUBLISH],
    run: ["deprecate", "alpha", "-m", "Superseded", "--successor", "beta", ...REGISTRY],
    stepwise: true,
  },
  publish: { given: OWN, run: PUBLISH, stepwise: true },
  yank: {
    given: [...OWN, PUBLISH],
    run: ["yank", "alpha@1.0.0", ...REASON, ...REGISTRY],
    stepwise: true,
  },
};
