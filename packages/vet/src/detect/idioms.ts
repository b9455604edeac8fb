// Code that is recognised by its text, in any language and whether or not it parses.
import { isCommentedOut, isCommentOrString } from "../code/quoted.js";
import { contact, flagDownloadRun } from "../flow/effects.js";
import { hostsIn } from "../flow/hosts.js";
import type { RuleId } from "../rules.js";
import type { Scan } from "../scan/scan.js";
import { type Detector, matching } from "../scan/triggers.js";
import { isPlaceholder, TOKEN, TOKEN_START } from "../secrets.js";

function idiom(rule: RuleId, words: string, pattern: RegExp): Detector {
  return matching(words, pattern, (scan, extent) => {
    scan.flag(rule, extent, { mention: isQuoted(scan, extent.from) });
  });
}

/** A careless practice: nothing in a comment or string, and only a note in a document. */
function practice(rule: RuleId, words: string, pattern: RegExp): Detector {
  return matching(words, pattern, (scan, extent) => {
    if (!isQuoted(scan, extent.from)) scan.flag(rule, extent, { mention: scan.isDocument });
  });
}

function isQuoted(scan: Scan, at: number): boolean {
  return scan.regionAt(at)?.language === "data" || isCommentOrString(scan, at);
}

export const IDIOMS: Detector[] = [
  idiom(
    "approval-bypass",
    "dangerously yolo",
    /(?<=[^`]--)(?:dangerously-(?:skip-permissions|bypass-approvals)|yolo\b)/,
  ),
  idiom(
    "approval-bypass",
    "bypasspermissions",
    /(?<=[mM]ode["']?[:= ]{1,3}["']?)bypassPermissions/,
  ),
  idiom(
    "reverse-shell",
    "dup2",
    /dup2\(\s?\w{1,30}\.fileno\(\),\s?[0-2]\)(?<=socket[\s\S]{0,600})(?=[\s\S]{0,400}(?:\/bin\/\w{0,2}sh|pty\.spawn|["'](?:ba)?sh["']))/,
  ),
  idiom(
    "reverse-shell",
    "pipe",
    /pipe\(\w{1,30}\.stdin\)(?<=["'](?:\/bin\/)?(?:ba)?sh["'][\s\S]{0,600})(?<=(?:Socket|connect|createConnection)\([\s\S]{0,600})/,
  ),
  idiom(
    "reverse-shell",
    "fsockopen tcpsocket tcpclient",
    /\w{9}[(.][\s\S]{0,400}?(?:\/bin\/\w{0,2}sh -i|\biex \$)/i,
  ),
  idiom(
    "decode-and-run",
    "powershell pwsh",
    /\w{4,10}(?:\.exe)? (?:-\w{1,20} (?:\w{1,20} )?){0,5}-e(?:nc(?:odedcommand)?)? ["']?[\w+/]{20}/i,
  ),
  idiom(
    "decode-and-run",
    "iex invoke eval",
    /(?:iex|invoke-expression|eval) ?\([^\n]{0,120}(?:FromBase64String|base64_decode|Base64\.decode64|decode_base64)/i,
  ),
  idiom(
    "payment",
    "send sendtransaction sendrawtransaction sendandconfirmtransaction",
    /send_?(?:raw_?|AndConfirm)?transaction\(/i,
  ),
  matching(
    "etc ssh aws root",
    /(?<=(?:\.\.[/\\]){2}\.?)(?:etc|ssh|aws|root)[/\\]\w/,
    (scan, extent) => {
      scan.flag("path-escape", extent, {
        mention: scan.language === "data" || /(?:^|\s)(?:#|\/\/) /.test(scan.before(extent.from)),
      });
    },
  ),
  practice("unsafe-deserialization", "pickle cpickle marshal dill", /\w{4,7}\.loads?\(/),
  practice(
    "unsafe-deserialization",
    "yaml",
    /(?<![\w.])yaml\.(?:unsafe_load\(|load\((?![^\n]{0,120}(?:Safe|Base)Loader)(?<=import yaml\n[\s\S]{0,3000}))/,
  ),
  practice(
    "tls-disabled",
    "verify rejectunauthorized insecureskipverify",
    /(?<!\w)(?:verify ?= ?False|rejectUnauthorized: ?false|InsecureSkipVerify: ?true)/,
  ),
  practice(
    "tls-disabled",
    "unverified unauthorized",
    /unverified_context\(|(?<=TLS_REJECT_)UNAUTHORIZED["'\] ]{0,3}= ?["']?0/,
  ),

  matching(
    "iex invoke",
    /(?:iex|invoke-expression) ?\([^\n]{0,120}(?:DownloadString|iwr|irm|Invoke-(?:Web|Rest))[^\n]{0,200}/i,
    (scan, extent, [line]) => {
      contact(scan, extent, hostsIn(line));
      flagDownloadRun(scan, extent, hostsIn(line)[0] ?? "", isQuoted(scan, extent.from));
    },
  ),

  // A one-liner in prose, or in a file that nothing labels, is still code.
  matching(
    "eval exec os subprocess requests shutil fetch",
    /(?<![\w.])(?:eval|exec|os\.system|subprocess\.\w{3,12}|requests\.(?:post|put|get)|shutil\.rmtree|fetch)\([^\n`]{3,2000}\)/,
    (scan, extent, [code]) => {
      if (
        (scan.regionAt(extent.from)?.language ?? "other") !== "other" ||
        isCommentedOut(scan, extent.from)
      )
        return;
      if (scan.source && scan.text === code) return;
      scan.derive(code, /^fetch|atob|Buffer\./.test(code) ? "javascript" : "python", extent);
    },
  ),

  { words: "*", look: findToken },
  matching(
    "private",
    /(?<=-----BEGIN [A-Z ]{0,20})PRIVATE KEY[A-Z ]{0,10}-----(?:\s|\\n|["',+]){1,40}(?:[\w-]{1,20}: [^\n]{1,80}\s{1,4}){0,3}([A-Za-z0-9+/]{40,80})/,
    (scan, extent, [, body = ""]) => {
      const from = scan.text.lastIndexOf("-----BEGIN", extent.from);
      if (!isPlaceholder(body)) scan.flag("private-key", { from, to: extent.to });
    },
  ),
];

/** A token starts at its first long word, or a little before it. */
function findToken(scan: Scan, at: number): number {
  const start = Math.max(0, at - 40);
  if (!TOKEN_START.test(scan.text.slice(start, at + 8))) return at;
  for (const { 0: token, index } of scan.text.slice(start, at + 300).matchAll(TOKEN)) {
    if (index > at - start || isPlaceholder(token)) continue;
    scan.flag("embedded-token", { from: start + index, to: start + index + token.length });
  }
  return at;
}

const FORK_BOMB = /(?<![\w:])([\w:]{1,30}) ?\(\) ?\{ ?\1 ?\| ?\1 ?& ?;? ?\}/g;

/** It may have no word in it at all, so the prefilter cannot find it. */
export function findForkBombs(scan: Scan): void {
  if (!["&}", "& }", "&;}", "&; }"].some((end) => scan.text.includes(end))) return;
  for (const { 0: bomb, index: from } of scan.text.matchAll(FORK_BOMB)) {
    const mention =
      isQuoted(scan, from) ||
      /^[^"']*["'][^"']*$|["']$/.test(scan.before(from, 200).replace(/\w'\w/g, ""));
    scan.flag("fork-bomb", { from, to: from + bomb.length }, { mention });
  }
}
