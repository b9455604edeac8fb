import { isAbsolute } from "node:path";
import { type BlacklistEntry, type Citation, describeCitation } from "@skillberth/trust";
import type { Context } from "./command.js";
import { oneLine } from "./terminal.js";

export function policyPlace(file: string, context: Context): string {
  return oneLine(isAbsolute(file) ? context.display(file) : file);
}

export function citationText(cite: Citation, context: Context): string {
  return describeCitation({ ...cite, file: policyPlace(cite.file, context) });
}

/** What an entry bans, such as "the name pdf in versions <2". */
export function describeBan(entry: BlacklistEntry): string {
  const { name, versions, source, digest, file, key, fingerprint, label } = entry;
  const parts = [
    name && `the name ${name}`,
    versions && `in versions ${versions}`,
    source && `${name ? "from" : "the source"} ${source}`,
    fingerprint && `${label ?? "a skill"} and its copies`,
    digest && (fingerprint ? `(${digest})` : `the digest ${digest}`),
    file && `the file ${file}`,
    key && `the key ${key}`,
  ];
  return oneLine(parts.filter(Boolean).join(" "));
}
