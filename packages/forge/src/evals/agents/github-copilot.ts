import { type Event, type HeadlessAgent, ofType, recordOf, sumOf, textOf } from "./agent.js";

export const githubCopilot: HeadlessAgent = {
  id: "github-copilot",
  program: "copilot",
  // Its events count no tokens.
  args: (usageFile) => [
    ...["--output-format", "json", "--no-auto-update", "--no-ask-user"],
    `--usage-output-file=${usageFile}`,
  ],
  access: { look: [], work: ["--allow-all-tools"] },

  read(events, usage) {
    const dataOf = (type: string): Event[] =>
      ofType(events, type).map(({ data }) => recordOf(data));
    const results = new Map(dataOf("tool.execution_complete").map((one) => [one.toolCallId, one]));
    const calls = dataOf("tool.execution_start").map((call) => {
      const { success, result, error } = results.get(call.toolCallId) ?? {};
      return {
        tool: textOf(call.toolName),
        input: recordOf(call.arguments),
        output: textOf(recordOf(result).content ?? recordOf(error).message),
        failed: success !== true,
      };
    });
    const models = Object.values(recordOf(usage.modelMetrics)).map(recordOf);
    const last = ofType(events, "result").at(-1);
    return {
      calls,
      answer: textOf(dataOf("assistant.message").findLast(({ content }) => content)?.content),
      tokens: sumOf(
        models.map((model) => model.usage),
        "inputTokens",
        "outputTokens",
      ),
      ended: last !== undefined,
      fault: last?.exitCode === 0 ? null : textOf(dataOf("session.error").at(-1)?.message) || null,
    };
  },
};
