import { extentAt } from "../scan/regions.js";
import type { Scan } from "../scan/scan.js";

const COMMENT_LINE = /^\s*(?:#|\/\/|\/?\*|--\s|REM\s)/;

/** Whether an offset in code lies in a comment or a string. In shell, only comments are told. */
export function isCommentOrString(scan: Scan, at: number): boolean {
  const region = scan.regionAt(at);
  if (!region) return false;
  const form = region.language === "shell" ? null : scan.formOf(region);
  return form ? extentAt(form.quoted, at) !== undefined : isCommentedOut(scan, at);
}

/** By the look of the line alone. */
export function isCommentedOut(scan: Scan, at: number): boolean {
  return COMMENT_LINE.test(scan.before(at, 200));
}
