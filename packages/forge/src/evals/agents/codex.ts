import {
  type Event,
  type HeadlessAgent,
  ofType,
  recordOf,
  sumOf,
  type ToolCall,
  textOf,
} from "./agent.js";

const NO_CALLS = ["agent_message", "reasoning", "error", "todo_list"];

export const codex: HeadlessAgent = {
  id: "codex",
  program: "codex",
  args: () => ["exec", "--json", "--ephemeral", "--skip-git-repo-check"],
  access: { look: ["--sandbox=read-only"], work: ["--sandbox=workspace-write"] },
  isTyped: (prompt, name) => prompt.match(/\$[\w-]+/g)?.includes(`$${name}`) ?? false,

  read(events) {
    const items = ofType(events, "item.completed").map(({ item }) => recordOf(item));
    const usages = ofType(events, "turn.completed").map(({ usage }) => usage);
    const [failure] = ofType(events, "turn.failed");
    return {
      calls: items.filter(({ type }) => !NO_CALLS.includes(textOf(type))).map(toCall),
      answer: textOf(ofType(items, "agent_message").at(-1)?.text),
      tokens: sumOf(usages, "input_tokens", "output_tokens"),
      ended: usages.length > 0,
      fault: failure ? textOf(recordOf(failure.error).message) : null,
    };
  },
};

function toCall({ id: _, type, status, aggregated_output: output, ...input }: Event): ToolCall {
  const isCommand = type === "command_execution";
  return {
    tool: isCommand ? "Bash" : textOf(type),
    input: isCommand ? { command: input.command } : input,
    output: textOf(output),
    failed: status === "failed" || status === "declined",
  };
}
