import { isRecord, type SkillberthError, usage } from "@skillberth/schema";
import type { Context } from "hono";

/** A request's JSON body, read one checked field at a time. */
export class Input {
  static async of(c: Context): Promise<Input> {
    const text = await c.req.text();
    try {
      const body: unknown = JSON.parse(text);
      if (isRecord(body)) return new Input(body);
    } catch {
      // Reported below.
    }
    throw malformed("The body is not a JSON object.");
  }

  private constructor(readonly fields: Readonly<Record<string, unknown>>) {}

  text(key: string): string {
    const value = this.fields[key];
    if (typeof value !== "string") throw malformed(`"${key}" must be text.`);
    return value;
  }

  optionalText(key: string): string | undefined {
    return (this.fields[key] ?? null) === null ? undefined : this.text(key);
  }

  choice<Choice extends string>(key: string, choices: readonly Choice[]): Choice {
    const choice = choices.find((one) => one === this.fields[key]);
    if (choice === undefined) throw malformed(`"${key}" must be one of ${choices.join(", ")}.`);
    return choice;
  }

  optionalChoice<Choice extends string>(key: string, all: readonly Choice[]): Choice | undefined {
    return this.fields[key] === undefined ? undefined : this.choice(key, all);
  }

  optionalInteger(key: string): number | undefined {
    if (this.fields[key] === undefined) return undefined;
    const value = Number(this.fields[key]);
    if (!Number.isSafeInteger(value)) throw malformed(`"${key}" must be a whole number.`);
    return value;
  }

  /** A form sends a ticked box as "yes". */
  flag(key: string): boolean {
    return this.fields[key] === true || this.fields[key] === "yes";
  }

  list(key: string): string[] {
    const value = this.fields[key] ?? [];
    if (Array.isArray(value) && value.every((item) => typeof item === "string")) return value;
    throw malformed(`"${key}" must be a list of texts.`);
  }

  someOf(key: string, hint: string): string[] {
    const list = this.list(key);
    if (list.length > 0) return list;
    throw usage("nothing-chosen", "Nothing was chosen.", hint);
  }

  with(fields: Record<string, unknown>): Input {
    return new Input({ ...this.fields, ...fields });
  }
}

function malformed(message: string): SkillberthError {
  return usage("request-invalid", message, "Reload the page and try again.");
}
