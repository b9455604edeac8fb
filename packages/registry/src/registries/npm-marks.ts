// An npm server lets one text of a published version change, `deprecated`, so both marks share it.
// Whatever does not have the form of our deprecation is the reason for a yank.
import type { Marks } from "./registry.js";

const DEPRECATION = /(?:^|\n)Deprecated(?: in favour of (\S+))?, still installable: (.+)$/s;

export function readMarks(deprecated: unknown): Marks {
  const text = deprecated ? String(deprecated) : "";
  const found = DEPRECATION.exec(text);
  const [, successor, message] = found ?? [];
  return {
    yanked: text.slice(0, found?.index) || undefined,
    deprecated: message ? { message, ...(successor && { successor }) } : undefined,
  };
}

export function spellMarks({ yanked, deprecated }: Marks): string {
  const successor = deprecated?.successor ? ` in favour of ${deprecated.successor}` : "";
  const notice = deprecated && `Deprecated${successor}, still installable: ${deprecated.message}`;
  return [yanked, notice].filter(Boolean).join("\n");
}
