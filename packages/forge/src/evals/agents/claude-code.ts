import { type HeadlessAgent, ofType, recordOf, recordsOf, sumOf, textOf } from "./agent.js";

const COUNTS = ["inputTokens", "cacheReadInputTokens", "cacheCreationInputTokens", "outputTokens"];

export const claudeCode: HeadlessAgent = {
  id: "claude-code",
  program: "claude",
  args: () => ["-p", "--output-format", "stream-json", "--verbose", "--no-session-persistence"],
  access: { look: [], work: ["--allowedTools=Skill,Bash,Read,Edit,Write,WebFetch,WebSearch"] },
  isTyped: (prompt, name) => prompt.split(/\s/, 1)[0] === `/${name}`,

  read(events) {
    const blocks = events.flatMap(({ message }) => recordsOf(recordOf(message).content));
    const results = new Map(ofType(blocks, "tool_result").map((one) => [one.tool_use_id, one]));
    const calls = ofType(blocks, "tool_use").map(({ id, name, input }) => {
      const { content, is_error: failed = !results.has(id) } = results.get(id) ?? {};
      const parts = recordsOf(content).map(({ text }) => textOf(text));
      const output = textOf(content) || parts.join("\n");
      return { tool: textOf(name), input: recordOf(input), output, failed: failed === true };
    });
    const last = ofType(events, "result").at(-1);
    return {
      calls,
      answer: textOf(last?.result),
      // Unlike `usage`, this counts subagents too.
      tokens: sumOf(Object.values(recordOf(last?.modelUsage)), ...COUNTS),
      ended: last !== undefined,
      fault: last?.is_error ? textOf(last.result) || textOf(last.subtype) : null,
    };
  },
};
