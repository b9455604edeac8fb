import { UNKNOWN } from "../flow/values.js";
import { piecesOf } from "../scan/pieces.js";
import type { Region } from "../scan/regions.js";
import type { Scan } from "../scan/scan.js";
import { evaluateShell } from "./evaluate.js";
import { scriptOf } from "./from-syntax.js";
import { splitShell } from "./split.js";

const MATTERS =
  /\b(?:curl|wget|nc|ncat|socat|scp|base64|xxd|eval|crontab|rm -\w*r\w* "?[/~])|\/dev\/tcp|\.(?:ssh|aws)\b/;
/** Structure that splitting into words can get wrong. */
const COMPOUND = /<<|`|\$\(|\bcase\b|\(\)|[{}][ \n]/;
const FUNCTION = /^[ \t]{0,40}(?:function ([\w-]{1,80})|([\w-]{1,80}) ?\(\))/gm;

/** Reads a script or a fenced block: parsed where that can change the answer, else split into words. */
export function readShell(scan: Scan, region: Region): void {
  for (const { from, to } of piecesOf(scan.text, region)) {
    const source = scan.text.slice(from, to);
    const mayDefine = source.includes("()") || source.includes("function ");
    for (const [, named, bare] of mayDefine ? source.matchAll(FUNCTION) : []) {
      scan.variables.set(`function:${(named ?? bare)?.toLowerCase()}`, UNKNOWN);
    }
    const parses = MATTERS.test(source) && COMPOUND.test(source);
    const syntax = parses ? scan.file.parse("bash", source, from) : null;
    evaluateShell(
      scan,
      syntax?.clean ? scriptOf(syntax.root, scan.text) : splitShell(source, from),
    );
  }
}
