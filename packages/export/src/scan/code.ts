// From the facts of a script to the files that it names, and how to respell each.
import { type Facts, factsOf, type Language, withReader } from "@skillberth/syntax";
import { javascriptScan } from "./javascript.js";
import { powershellScan } from "./powershell.js";
import { pythonScan, withoutIdleDefinitions } from "./python.js";
import { PLUGIN_VARIABLE, type Scan } from "./reference.js";
import { shellScan } from "./shell.js";

export { skimPython } from "./python.js";

const SCANS = {
  shell: shellScan,
  python: pythonScan,
  javascript: javascriptScan,
  typescript: javascriptScan,
  tsx: javascriptScan,
  powershell: powershellScan,
} satisfies Partial<Record<Language, (facts: Facts, text: string) => Scan>>;

/** The languages whose references can be respelled. */
export type Scripting = keyof typeof SCANS;

export function scanCode(language: Scripting, text: string): Promise<Scan> {
  return withReader((read) => {
    const form = read(language, text);
    const wanted = language === "python" ? withoutIdleDefinitions(form, text) : form;
    const scan = SCANS[language](factsOf(language, wanted, [PLUGIN_VARIABLE]), text);
    if (form.unread.length === 0) return scan;
    // In shell that does not parse, any word can look like a program.
    return { ...scan, isUnread: true, uses: language === "shell" ? {} : scan.uses };
  });
}
