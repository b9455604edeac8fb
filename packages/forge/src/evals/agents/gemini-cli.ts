import { type HeadlessAgent, ofType, recordOf, sumOf, textOf } from "./agent.js";

export const geminiCli: HeadlessAgent = {
  id: "gemini-cli",
  program: "gemini",
  // It loads no skill from a folder that it does not trust.
  args: () => ["--output-format", "stream-json", "--skip-trust"],
  access: { look: ["--approval-mode=default"], work: ["--approval-mode=yolo"] },

  read(events) {
    const results = new Map(ofType(events, "tool_result").map((one) => [one.tool_id, one]));
    const calls = ofType(events, "tool_use").map(({ tool_id, tool_name, parameters }) => ({
      tool: textOf(tool_name),
      input: recordOf(parameters),
      output: textOf(results.get(tool_id)?.output),
      failed: results.get(tool_id)?.status !== "success",
    }));
    // A message comes in pieces.
    const sinceLastCall = events.slice(events.findLastIndex(({ tool_id }) => tool_id) + 1);
    const pieces = sinceLastCall.filter(({ role }) => role === "assistant");
    const last = ofType(events, "result").at(-1);
    return {
      calls,
      answer: pieces.map(({ content }) => textOf(content)).join(""),
      tokens: sumOf([last?.stats], "total_tokens"),
      ended: last !== undefined,
      fault: last?.status === "error" ? textOf(recordOf(last.error).message) : null,
    };
  },
};
