import { homedir } from "node:os";
import { createInterface } from "node:readline";
import Anthropic from "@anthropic-ai/sdk";
import { openLibrary } from "@skillberth/library";
import { openWorkspace } from "@skillberth/workspace";
import { startConversation } from "./conversation.mjs";

const workspace = openWorkspace({ cwd: process.cwd(), home: homedir(), env: process.env });
const library = openLibrary(workspace, { onWarning: console.warn });
const ask = await startConversation({
  client: new Anthropic(),
  library,
  model: process.env.ANTHROPIC_MODEL ?? "claude-sonnet-5-6",
  onLoad: (name) => console.error(`(loaded ${name})`),
});

for await (const question of createInterface({ input: process.stdin })) {
  if (question.trim() !== "") console.log(await ask(question));
}
library.close();
