import { isLanguage, titleOf } from "@skillberth/syntax";
import { baseName } from "../flow/paths.js";
import type { FileCoverage } from "../report.js";
import type { RuleId } from "../rules.js";
import { isProgramFile } from "../scan/regions.js";
import type { Scan } from "../scan/scan.js";

/** What the text of code in any language shows when it may do these things. */
const SIGNS = Object.entries({
  "the network":
    /\b(?:https?|ftp|wss?):\/\/(?!www\.(?:apache|w3|gnu)\.org|opensource\.org|schemas\.)\w|\b(?:net\/http|Net::|LWP|HTTP::|Http(?:Client|URLConnection|Request)|URLSession|Web(?:Client|Request|Socket)|XMLHTTP|reqwest|httr2?|(?:Tcp|TCP|UDP)\w+|[sS]ocket|fsockopen|curl|wget|certutil|bitsadmin|download\.file|urllib|requests\.|fetch\(|Invoke-(?:Web|Rest))|\bcurl_/,
  processes:
    /\b(?:(?:system2?|popen|exec[lv]?[pe]?|shell_exec|passthru|proc_open|spawn\w*|eval|execute) ?\(|subprocess|child_process|os\/exec|Process(?:Builder|StartInfo|\.(?:Start|run))|Command::new|getRuntime|CreateProcess|WScript\.Shell|do shell script|Start-Process|Invoke-Expression|powershell|(?:system|exec|qx) ?["'{/])|\brun\(`|= ?`[a-z]+ /,
  secrets:
    /\.(?:ssh|aws|gnupg|netrc|npmrc|kube)\b(?<!\w\.\w+)|["'/]\.env\b|\bid_(?:rsa|ed25519)|[kK]ey(?:chain|ring)|\b[A-Z][A-Z\d_]*_(?:KEY|TOKEN|SECRET|PASSWORD)\b/,
});
const COMMENT_LINES = /^[ \t]*(?:#|\/\/|\/?\*|--|%(?!\w)|::|REM\b).*/gm;

/**
 * Says how far a file was read, and asks for a review of code that was not and may matter. The
 * answer waits until the whole skill is read, since any file is code if some command runs it.
 */
export function coverageOf(scan: Scan, isConfig: boolean, sha256: string): () => FileCoverage {
  const { language, text } = scan;
  const { path, collector, gap, doubt } = scan.file;
  const flag = (rule: RuleId, message: string): void =>
    collector.flag(rule, { file: path, line: 1 }, `sha256:${sha256}`, message);
  const isParsed = isConfig || language === "markdown" || isLanguage(language);
  const isProgram = !isParsed && isProgramFile(path, text);
  const parts = doubt || isProgram || language === "other" ? scan.regions : [];
  const code = parts
    .filter((region) => isProgram || region.language !== "data")
    .map(({ from, to }) => text.slice(from, to))
    .join("\n");

  return () => {
    if (gap) {
      flag("unread-executable", `Was not read in full: ${gap}.`);
      return { file: path, state: "partial", reason: gap, unreadCode: true };
    }
    const isRun = !isParsed && code !== "" && collector.ran.has(baseName(path));
    const why = isProgram || isRun ? "there is no parser for its language" : doubt;
    if (why) {
      const signs = signsIn(code);
      if (signs) flag("unread-code", `Shows signs of using ${signs}, and ${why}.`);
      return {
        file: path,
        state: "text-only",
        reason: `${why}; matched as text`,
        unreadCode: true,
      };
    }
    if (!isParsed)
      return {
        file: path,
        state: "text-only",
        reason: "no parser for its format; matched as text",
      };
    const name = isLanguage(language) ? titleOf(language) : isConfig ? "configuration" : "Markdown";
    return { file: path, state: "analysed", reason: `read as ${name}` };
  };
}

function signsIn(text: string): string {
  const code = text.replace(COMMENT_LINES, "");
  return SIGNS.flatMap(([name, sign]) => (sign.test(code) ? name : [])).join(" and ");
}

/** The files that were not read to their end, or whose code was only matched as text. */
export function gapsIn<File extends Pick<FileCoverage, "state" | "unreadCode">>(
  coverage: readonly File[],
): File[] {
  return coverage.filter(
    ({ state, unreadCode }) => unreadCode || state === "partial" || state === "opaque",
  );
}
