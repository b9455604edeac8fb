const PLAIN: Record<string, string> = { n: "\n", t: "\t", "\n": "" };

/** The text of a string whose escapes are C's, as most languages' are. */
export function resolveEscapes(text: string): string {
  if (!text.includes("\\")) return text;
  return text.replace(
    /\\(?:x([\da-fA-F]{2})|u([\da-fA-F]{4})|([0-7]{3})|([\\"'`nt\n]))/g,
    (_, hex?: string, wide?: string, octal?: string, plain?: string) => {
      if (plain) return PLAIN[plain] ?? plain;
      return String.fromCharCode(Number.parseInt(hex ?? wide ?? octal ?? "", octal ? 8 : 16));
    },
  );
}
