import { type HeadlessAgent, ofType, recordOf, sumOf, textOf } from "./agent.js";

export const openCode: HeadlessAgent = {
  id: "opencode",
  program: "opencode",
  // Without a title it asks the model for one.
  args: () => ["run", "--format", "json", "--title", "skillberth-eval"],
  // Its usual agent may write and run commands unasked.
  access: { look: ["--agent=plan"], work: [] },

  read(events) {
    const parts = events.map(({ part }) => recordOf(part));
    const calls = ofType(parts, "tool").map(({ tool, state }) => {
      const { status, input, output, error } = recordOf(state);
      const failed = status !== "completed";
      return {
        tool: textOf(tool),
        input: recordOf(input),
        output: textOf(output ?? error),
        failed,
      };
    });
    const steps = ofType(parts, "step-finish");
    const [failure] = ofType(events, "error").map(({ error }) => recordOf(error));
    return {
      calls,
      answer: textOf(ofType(parts, "text").at(-1)?.text),
      tokens: sumOf(
        steps.map(({ tokens }) => tokens),
        "total",
      ),
      ended: steps.length > 0,
      fault: failure ? textOf(recordOf(failure.data).message ?? failure.name) : null,
    };
  },
};
