// `skillberth guard hook <agent> <gate> [--warn]`, which only the line in an agent's settings runs.
// It is a program of its own, in one CommonJS file, so that it starts in half the time of a command.
import { readFileSync, writeSync } from "node:fs";
import { homedir } from "node:os";
import { answerHook, type HookRequest } from "@skillberth/guard";
import { messageOf } from "@skillberth/schema";
import { leaveGrammarsUnoptimised } from "./cli/tuning.js";

async function main([agent = "", gate, flag]: string[]): Promise<void> {
  leaveGrammarsUnoptimised();
  const request: HookRequest = {
    agent,
    gate: gate as HookRequest["gate"],
    mode: flag === "--warn" ? "warn" : "refuse",
    input: readFileSync(0, "utf8"),
  };
  const surroundings = { cwd: process.cwd(), home: homedir(), env: process.env };
  const answer = await answerHook(request, surroundings);
  if (answer) writeSync(1, `${JSON.stringify(answer)}\n`);
}

// Any end but a whole answer is a failure, which that line turns into a refusal.
process.exitCode = 4;
main(process.argv.slice(4)).then(
  () => process.exit(0),
  (error) => writeSync(2, `skillberth: ${messageOf(error)}\n`),
);
