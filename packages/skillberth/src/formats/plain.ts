import { forTerminal } from "../cli/terminal.js";

const FILE = { isTTY: false } as NodeJS.WriteStream;

/** Without colours, and with control characters made visible: a report file gets printed too. */
export function plainText(text: string): string {
  return forTerminal(text, FILE);
}

export function jsonText(value: object): string {
  return plainText(`${JSON.stringify(value, null, 2)}\n`);
}
