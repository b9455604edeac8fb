// The least of each model API that an agent accepts: one whole reply, as server-sent events.

export interface ToolCall {
  tool: string;
  input: Record<string, unknown>;
}

/** What the model answers: a call of a tool, or text, which ends the turn. */
export type Reply = ToolCall | string;

export interface ServerEvent {
  event?: string;
  data: unknown;
}

/** `id` differs for each reply of a conversation. */
export type Protocol = (reply: Reply, id: string) => ServerEvent[];

/** What every reply claims to have cost. Of the input, `cached` came from a cache. */
export const USAGE = { input: 100, cached: 40, output: 7 };
const { input, cached, output } = USAGE;

const typed = (events: { type: string; [key: string]: unknown }[]): ServerEvent[] =>
  events.map((data) => ({ event: data.type, data }));

export const anthropicMessages: Protocol = (reply, id) => {
  const usage = {
    input_tokens: input - cached,
    cache_read_input_tokens: cached,
    output_tokens: output,
  };
  const message = { id: `msg_${id}`, type: "message", role: "assistant", model: "mock" };
  const isText = typeof reply === "string";
  const block = isText
    ? { type: "text", text: "" }
    : { type: "tool_use", id: `toolu_${id}`, name: reply.tool, input: {} };
  const delta = isText
    ? { type: "text_delta", text: reply }
    : { type: "input_json_delta", partial_json: JSON.stringify(reply.input) };
  return typed([
    { type: "message_start", message: { ...message, content: [], usage } },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: isText ? "end_turn" : "tool_use" }, usage },
    { type: "message_stop" },
  ]);
};

export const openAiResponses: Protocol = (reply, id) => {
  const item =
    typeof reply === "string"
      ? { type: "message", role: "assistant", content: [{ type: "output_text", text: reply }] }
      : {
          type: "function_call",
          call_id: `call_${id}`,
          name: reply.tool,
          arguments: JSON.stringify(reply.input),
        };
  const usage = {
    input_tokens: input,
    input_tokens_details: { cached_tokens: cached },
    output_tokens: output,
    total_tokens: input + output,
  };
  return typed([
    { type: "response.output_item.done", item },
    { type: "response.completed", response: { id: `resp_${id}`, usage } },
  ]);
};

export const chatCompletions: Protocol = (reply, id) => {
  const callOf = ({ tool, input }: ToolCall) => ({
    index: 0,
    id: `call_${id}`,
    type: "function",
    function: { name: tool, arguments: JSON.stringify(input) },
  });
  const choice =
    typeof reply === "string"
      ? { delta: { role: "assistant", content: reply }, finish_reason: "stop" }
      : { delta: { role: "assistant", tool_calls: [callOf(reply)] }, finish_reason: "tool_calls" };
  const usage = {
    prompt_tokens: input,
    prompt_tokens_details: { cached_tokens: cached },
    completion_tokens: output,
    total_tokens: input + output,
  };
  const chunk = { id, object: "chat.completion.chunk", created: 0, model: "mock", usage };
  return [{ data: { ...chunk, choices: [{ index: 0, ...choice }] } }, { data: "[DONE]" }];
};

export const geminiContent: Protocol = (reply) => {
  const part =
    typeof reply === "string"
      ? { text: reply }
      : { functionCall: { name: reply.tool, args: reply.input } };
  const content = { role: "model", parts: [part] };
  const usageMetadata = {
    promptTokenCount: input,
    cachedContentTokenCount: cached,
    candidatesTokenCount: output,
    totalTokenCount: input + output,
  };
  return [{ data: { candidates: [{ content, finishReason: "STOP" }], usageMetadata } }];
};
