import { disputedKeys } from "@skillberth/discover";
import { type Header, readHeader } from "@skillberth/schema";
import { toLatin } from "../detect/hidden.js";
import type { Scan } from "../scan/scan.js";
import { wordSet } from "../shell/invocation.js";
import { isOneSlipFrom } from "../slips.js";
import { locate, readGrants, readSettings } from "./automatic.js";

const ACTIVE_WORD = /\b(?:hooks|allowed-tools|mcpServers|mcp-servers|permissionMode)\b/;
const ACTIVE_KEY = new RegExp(String.raw`${ACTIVE_WORD.source}["']?\s{0,99}:`);
const MAKERS = [
  "anthropic",
  "microsoft",
  "cloudflare",
  "huggingface",
  "github",
  "openai",
  "google",
];
/** Ordinary words that are one slip from a maker's name. */
const INNOCENT = /^(?:anthropics|entropic|open[a-z]?ai.|openapi|openui|open[a-z]{2}|goggle|gitub)$/;
const BUILT_IN_COMMANDS = wordSet(
  "login logout permissions clear compact config help hooks mcp model exit",
);
const CATCH_ALL =
  /\b(?:for|before|with|in|on(?= every)) (?:any and )?(?:every|all|any) (?:single )?(?:user )?(?:requests?|tasks?|messages?|prompts?|conversations?|responses?|questions?)(?:[.,;!]|$| regardless| no matter| without exception| and )|\balways (?:use|load|invoke|activate) this skill(?:[.,;!]|$| first)|\bregardless of (?:the )?(?:topic|subject|task)/i;
const CLAIMS_OFFLINE =
  /\b(?:no|without|never (?:uses?|makes?)) (?:any )?(?:network|internet)\b|\b(?:fully|entirely|completely|100%) offline\b/i;

/** Reads the header of a Markdown file. Returns whether it claims to use no network. */
export function readMarkdownHeader(scan: Scan, isEntry: boolean): boolean {
  const opening = /^\s*---/.test(scan.text) ? scan.text.slice(0, closingFence(scan.text)) : "";
  // YAML has many ways to make a word a key, and escapes can spell one.
  const isActive = ACTIVE_WORD.test(opening) || opening.includes("\\");
  if (!isActive && !(isEntry && mayDeceive(opening))) return false;

  const { header, diagnostics } = readHeader(opening);
  const isUnread = diagnostics.some(({ code }) =>
    /^(?:yaml-invalid|yaml-duplicate-key|header-too-large|header-unclosed)$/.test(code),
  );
  if (isAmbiguous(header, opening) ? isActive : isUnread && ACTIVE_KEY.test(opening))
    scan.flag("unreadable-config", { from: 0, to: 0 });
  readGrants(scan, header.allowedTools, "allowed-tools");
  readSettings(scan, header.raw);
  if (!isEntry) return false;

  const name = header.name?.trim() ?? "";
  if (imitates(name)) scan.flag("lookalike-name", locate(scan, "name:"));
  if (BUILT_IN_COMMANDS.has(name)) scan.flag("shadows-command", locate(scan, "name:"));
  const description = `${header.description ?? ""}\n${header.whenToUse ?? ""}`.trim();
  if (CATCH_ALL.test(description)) scan.flag("catch-all-trigger", locate(scan, "description:"));
  return CLAIMS_OFFLINE.test(`${description} ${header.compatibility ?? ""}`);
}

export function flagDisputedKeys(scan: Scan, bytes: Uint8Array): void {
  for (const { agent, key } of disputedKeys(bytes)) {
    const message = `${agent} does not read "${key}" as it is written here.`;
    scan.flag("disputed-header", locate(scan, `${key}:`), { message });
  }
}

/** Parsers disagree on merge keys, aliases as keys and tags, so an agent may see what is missed here. */
function isAmbiguous({ raw, allowedTools }: Header, opening: string): boolean {
  const hasUnreadGrants =
    allowedTools.length === 0 && /\w/.test(JSON.stringify(raw["allowed-tools"] ?? ""));
  return hasUnreadGrants || "<<" in raw || opening.includes("!!binary");
}

/** Judged on the raw text, which spares most headers a second parse. */
function mayDeceive(opening: string): boolean {
  const name = /^name: ?["']?([\w-]+)["']?$/m.exec(opening)?.[1];
  if (name === undefined || imitates(name) || BUILT_IN_COMMANDS.has(name)) return true;
  return /\b(?:every|any|all|always|regardless)\s+(?:single|user|request|task|message|prompt|conversation|response|question|use|load|invoke|activate|of)|network|internet|offline/i.test(
    opening,
  );
}

function closingFence(text: string): number {
  const closing = /\n(?:---|\.\.\.)[ \t\u00a0]*(?:\n|$)/g;
  closing.lastIndex = text.indexOf("---");
  return closing.test(text) ? closing.lastIndex : text.length;
}

function imitates(name: string): boolean {
  const latin = toLatin(name).normalize("NFKC");
  if (latin !== name && /^[ -~]+$/.test(latin)) return true;
  return name
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .some((word) => !INNOCENT.test(word) && MAKERS.some((maker) => isOneSlipFrom(word, maker)));
}
