import { isRecord } from "@skillberth/schema";

/** One line of an agent's JSON output. Any part may be missing, or of another type. */
export type Event = Record<string, unknown>;

export interface ToolCall {
  /** As the agent's hooks call it. */
  tool: string;
  input: Event;
  output: string;
  failed: boolean;
}

/** What an agent did for one prompt, in the same words for all. */
export interface Conversation {
  calls: ToolCall[];
  /** Its last message. */
  answer: string;
  /** Read and written, those from a cache included. Null where it does not say. */
  tokens: number | null;
  /** Whether it said that the turn was over. */
  ended: boolean;
  /** Why it gave up, in its own words. */
  fault: string | null;
}

/** A grader gets what the agent allows unasked. A case's run may also write and run commands. */
export type Access = "look" | "work";

/** How one agent's program is run with nobody there. It gets the prompt on stdin. */
export interface HeadlessAgent {
  /** The harness's id. */
  id: string;
  program: string;
  args(usageFile: string): string[];
  access: Record<Access, string[]>;
  /** `usage` is what the program wrote to the `usageFile`. */
  read(events: readonly Event[], usage: Event): Conversation;
  /** Whether a prompt calls the skill by name, which loads it with no tool call. */
  isTyped?(prompt: string, name: string): boolean;
}

/** `more` comes last, so that it can overrule ours. */
export function argsFor(
  agent: HeadlessAgent,
  access: Access,
  usageFile: string,
  more: readonly string[],
): string[] {
  return [...agent.args(usageFile), ...agent.access[access], ...more];
}

/** All five spell it alike. */
export function modelArgs(model: string | null): string[] {
  return model === null ? [] : [`--model=${model}`];
}

export const recordOf = (value: unknown): Event => (isRecord(value) ? value : {});

export const recordsOf = (value: unknown): Event[] =>
  Array.isArray(value) ? value.map(recordOf) : [];

export const textOf = (value: unknown): string => (typeof value === "string" ? value : "");

export function ofType(events: readonly Event[], type: string): Event[] {
  return events.filter((event) => event.type === type);
}

/** The total of some keys over some records. Null if none of them is a number. */
export function sumOf(records: readonly unknown[], ...keys: string[]): number | null {
  const counts = records
    .flatMap((record) => keys.map((key) => recordOf(record)[key]))
    .filter((count) => typeof count === "number");
  return counts.length > 0 ? counts.reduce((sum, count) => sum + count) : null;
}
