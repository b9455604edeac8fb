import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { openWorkspace } from "@skillberth/workspace";
import { expect } from "vitest";
import { type FileSpec, sandbox } from "../../../test/support/sandbox.js";

export const BODY = `# Pack logs

## Scope

Packs a folder of logs.

## Assumptions

The logs are closed.

## Steps

1. Run \`tar czf logs.tgz logs\`.

   Done when: logs.tgz exists.

2. Run \`tar tzf logs.tgz\`.

   Done when: every log is listed.

## Tool requirements

- tar

## Failure modes

Do not use it on logs that are still being written.

## Verification test

\`\`\`sh
test -f scripts/run.sh
\`\`\`
`;

/** The files of a skill that meets the forge's rules. */
export function forged(name = "pack-logs", { body = BODY, under = "skills/" } = {}) {
  const header = `name: ${name}
description: Compresses server logs into an archive. Use when a disk fills up, or before a migration.
version: 1.0.0
type: skill
author: Team
created: "2026-01-01"
updated: "2026-01-01"
anthropic_compatible: true
dependencies: {}`;
  return {
    [`${under}${name}/SKILL.md`]: `---\n${header}\n---\n${body}`,
    [`${under}${name}/scripts/run.sh`]: "tar czf logs.tgz logs\n",
    [`${under}${name}/references/notes.md`]: "Notes.\n",
  };
}

/** A project with a clock that a test can move. */
export function project(files: Record<string, FileSpec> = {}) {
  const box = sandbox({
    "work.log": "$ make\nok\n",
    ".skillberth/config.json": '{"author": "Team"}',
    ...files,
  });
  const clock = { day: 0 };
  const now = () => new Date(Date.UTC(2026, 5, 1 + clock.day));
  const workspace = openWorkspace({ ...box.surroundings, now });
  return { ...box, clock, workspace, at: (path: string) => join(box.project, path) };
}

export function edit(path: string, from: string | RegExp, to: string) {
  writeFileSync(path, readFileSync(path, "utf8").replace(from, to));
}

export function refusal(code: string, text = "") {
  return expect.objectContaining({ code, message: expect.stringContaining(text) });
}
