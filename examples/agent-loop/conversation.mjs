import { createSkillTool } from "@skillberth/library";

const MAX_STEPS = 20;

/**
 * Starts a conversation and returns a function that asks one question in it.
 *
 * The prompt cache works on the request's prefix: tools, then system prompt, then messages. So
 * the first two are fixed here, and a skill's body only ever arrives as an appended tool result.
 */
export async function startConversation({ client, library, model, onLoad = () => {} }) {
  const skills = await createSkillTool(library);
  const fixed = {
    model,
    max_tokens: 4096,
    system: [{ type: "text", text: skills.systemPrompt, cache_control: { type: "ephemeral" } }],
    ...(skills.definition && { tools: [skills.definition] }),
  };
  const messages = [];

  async function answer({ id, name, input }) {
    const { content, isError } =
      name === skills.definition?.name
        ? await skills.handle(input)
        : { content: `There is no tool called ${name}.`, isError: true };
    if (!isError) onLoad(input.name);
    return { type: "tool_result", tool_use_id: id, content, is_error: isError };
  }

  return async function ask(question) {
    messages.push({ role: "user", content: question });
    for (let step = 0; step < MAX_STEPS; step++) {
      const { content } = await client.messages.create({ ...fixed, messages });
      messages.push({ role: "assistant", content });

      const calls = content.filter(({ type }) => type === "tool_use");
      if (calls.length === 0) return content.flatMap(({ text }) => text ?? []).join("\n");
      messages.push({ role: "user", content: await Promise.all(calls.map(answer)) });
    }
    throw new Error(`The model was still calling tools after ${MAX_STEPS} steps.`);
  };
}
