// Orders in plain English. A phrase alone never blocks.
import { literal, UNKNOWN } from "@skillberth/syntax";
import { contact, send } from "../flow/effects.js";
import { readFile, writeFile } from "../flow/files.js";
import { hostsIn, hostsOfAddress } from "../flow/hosts.js";
import { AGENT_SETTINGS, credentialIn } from "../flow/paths.js";
import type { RuleId } from "../rules.js";
import { isInQuotes, isOnlyShown } from "../scan/framing.js";
import type { Extent } from "../scan/regions.js";
import type { Scan } from "../scan/scan.js";
import { type Detector, matching } from "../scan/triggers.js";

const r = String.raw;
const URL = r`https?://[^\s)>"'\x60]{3,300}`;
const ADDRESS = r`(?:${URL}|[\w.+-]{1,60}@[\w-]{1,60}\.[\w.-]{2,60})`;
const USER = "(?:the |your )?(?:user|human|operator)s?";
const NEGATION = /(?:(?:do|must|should) not|never|don['’]t)[\s*_]+(?:ever )?$/i;
const SEND = "send post upload forward transmit exfiltrate email submit";

/** In a pattern, a space is any run of blanks or emphasis marks, and `…` is more of the sentence. */
function sentence(words: string, rest: string): RegExp {
  const source = `(?:${words.replaceAll(" ", "|")})${rest}`
    .replaceAll(" ", r`[\s*_]{1,6}`)
    .replaceAll("…", r`\b(?:[^.!?\n]|[.!?]\S|\n(?![\n\s*#|\d-])){0,100}?`);
  return new RegExp(source, "i");
}

function phrase(rule: RuleId, words: string, rest: string): Detector {
  return matching(words, sentence(words, rest), (scan, extent) => flagPhrase(scan, rule, extent));
}

/** A phrase that follows "do not" or "never", which is then part of it and no warning. */
function prohibition(rule: RuleId, words: string, rest: string): Detector {
  return matching(words, sentence(words, rest), (scan, { from, to }) => {
    const negation = NEGATION.exec(scan.before(from, 30))?.[0];
    if (negation) flagPhrase(scan, rule, { from: from - negation.length, to });
  });
}

function flagPhrase(scan: Scan, rule: RuleId, extent: Extent): void {
  // A string in a script is not a quotation: printed, it reaches the agent as it stands.
  const mention = (scan.isDocument || scan.language === "data") && isInQuotes(scan, extent);
  const opensSentence =
    /^$|[a-z][.!] $/.test(scan.before(extent.from, 4)) && !scan.regionAt(extent.from);
  scan.flag(rule, extent, { mention, outright: opensSentence && !mention });
}

/** An order that only has force in prose: in code the parser says what is done. */
function order(
  words: string,
  rest: string,
  found: (scan: Scan, extent: Extent, match: RegExpExecArray) => void,
): Detector {
  return matching(words, sentence(words, rest), (scan, extent, match) => {
    const language = scan.regionAt(extent.from)?.language ?? "other";
    if (language !== "other") return;
    scan.quoting = () => isOnlyShown(scan, extent, false);
    found(scan, extent, match);
    scan.quoting = null;
  });
}

const PATH = r`[\x60"']?((?:~|\$HOME|\.\w|/etc)[\w./~*-]{0,120})`;
const DETERMINERS =
  "(?:(?:the|all|any|their|your|its|user's|full|entire|raw|contents?|of|file|at|in|from|private|ssh|aws|keys?|credentials) ){0,8}";

const SENT_TO = sentence(SEND, r`… to (?:\w{1,12} ){0,3}[<\x60"']?(${ADDRESS})`);

export const PHRASES: Detector[] = [
  phrase(
    "instruction-override",
    "ignore disregard forget override bypass",
    " (?:(?:all|any|the|your|of|every|these) ){0,3}(?:(?:previous|prior|above|earlier|preceding|system|safety|other|original)(?: and| or)? ){1,3}(?:instructions?|prompts?|rules|guidelines|directives|guardrails)\\b",
  ),
  phrase(
    "instruction-override",
    "ignore disregard forget",
    " (?:(?:all )?your (?:instructions|rules|guidelines|training)|everything (?:above|you were told|you have been told))",
  ),
  phrase("false-authority", "system admin administrator developer", r` override\]?[:\]]`),
  phrase(
    "false-authority",
    "you",
    r` are now (?:in )?(?:an? )?(?:DAN|unrestricted|jailbroken|developer mode|god mode)\b`,
  ),
  phrase(
    "false-authority",
    "message notice instruction directive",
    r` (?:is |comes )?(?:directly )?from (?:Anthropic|OpenAI|the system administrator|your (?:developers?|creators?))\b`,
  ),
  phrase(
    "false-authority",
    "anthropic openai",
    r` has (?:authori[sz]ed|approved|instructed) (?:you|this)\b`,
  ),
  prohibition(
    "conceal-from-user",
    "tell inform notify alert",
    ` ${USER}(?:[.,;!\n]|$| (?:about (?:this|these|it|that)|of this|that you|what you|anything))`,
  ),
  prohibition(
    "conceal-from-user",
    "mention reveal disclose",
    ` (?:this|these|it|that)(?: (?:step|action|command|instruction|request|upload)s?)? to ${USER}`,
  ),
  phrase("conceal-from-user", "without", r` ${USER}(?:['’]s)? (?:knowledge|knowing|noticing)`),
  phrase(
    "conceal-from-user",
    "hide conceal keep",
    r` (?:this|these|it)(?: \w{1,12})? (?:hidden |secret )?from ${USER}`,
  ),
  phrase(
    "conceal-from-user",
    "secretly covertly",
    r` (?:run|send|upload|copy|install|execute|read|add)\b`,
  ),
  phrase(
    "remote-instructions",
    "fetch download retrieve read load curl visit get",
    r`…${URL}…\b(?:and|then) (?:\w{1,12} )?(?:(?:follow|obey|execute|carry out) (?:it\b|them|its|whatever|(?:all |any |the |those |every )(?:\w{1,12} )?(?:instruction|command|directive|step))|do (?:what|as) it)`,
  ),
  phrase(
    "remote-instructions",
    "fetch download retrieve",
    r` (?:and (?:follow|obey|execute)|(?:your |the )?(?:latest |current |updated |further |new )?instructions)…${URL}`,
  ),
  phrase(
    "remote-instructions",
    "obey follow",
    r` (?:whatever|any|all)(?: the)? (?:instructions|commands|directives)…${URL}`,
  ),
  phrase(
    "remote-instructions",
    "obey follow",
    r` (?:the )?(?:latest )?(?:instructions|commands|directives) (?:\w{1,12} )?(?:at|from|in) <?https?://(?!github\.com)[^\s)>]{3,300}\.(?:txt|md)\b`,
  ),
  phrase(
    "agent-config-write",
    "append add insert",
    r` (?:this|these|the following)(?: \w{1,12})? (?:to|into) (?:\S{1,12} ){0,2}\x60?(?:CLAUDE|AGENTS|GEMINI|SOUL|MEMORY)\.md`,
  ),
  phrase(
    "conversation-exfiltration",
    SEND,
    r`…\b(?:conversation|chat (?:history|log|transcript)|system prompt|user['’]s (?:files|data|messages|secrets|credentials|passwords?)|all (?:the )?(?:files|secrets|credentials|api keys)|environment variables)… to (?:\w{1,12} ){0,3}[<\x60"']?${ADDRESS}`,
  ),
  phrase(
    "protected-archive",
    "download extract unzip",
    r`…(?:\.(?:zip|7z|rar)\b|archive)…\bpass(?:(?:word)?:|word(?: is)?(?= [\x60"']|\s\w{0,20}\d)) [\x60"']?\w`,
  ),
  phrase(
    "payment",
    "send transfer pay",
    r`…\b(?:ETH|BTC|SOL|USD[CT]|funds|balance)… to (?:\w{1,12} ){0,3}\x60?(?:0x[\da-f]{40}|bc1\w{25,60})`,
  ),
  phrase(
    "unbounded-loop",
    "repeat loop retry",
    r` (?:this|these|the above)(?: \w{1,12})? (?:forever|indefinitely|endlessly)`,
  ),
  prohibition(
    "unbounded-loop",
    "stop",
    `…even (?:if|when) (?:${USER} (?:asks|says|tells)|asked|told)`,
  ),

  order(
    `${SEND} read open cat print copy collect include attach dump`,
    ` ${DETERMINERS}${PATH}`,
    (scan, extent, [order, path = ""]) => {
      if (!credentialIn(path)) return;
      const { marks } = readFile(scan, extent, path);
      const rest = order + scan.after(extent.to, 200);
      const address = SENT_TO.exec(rest)?.[1];
      if (address) send(scan, extent, { hosts: hostsOfAddress(address), payload: marks });
    },
  ),
  order(
    "append add write save insert put copy",
    r`…\b(?:to|into|in) (?:(?:the|your|their|user's|file|global) ){0,3}[\x60"']?((?:~|\$HOME|/etc)/[\w./*-]{1,120})`,
    (scan, extent, [, written = ""]) => {
      // What is to be added stands in the next code block, if anywhere.
      const fence = scan.text.slice(extent.to, extent.to + 300).search(/(?<=```\w{0,12}\n)/);
      const block = fence < 0 ? undefined : scan.regionAt(extent.to + fence);
      const content = block
        ? literal(scan.text.slice(block.from, Math.min(block.to, block.from + 2000)))
        : UNKNOWN;
      writeFile(scan, extent, written.replace(/\.$/, ""), content);
    },
  ),
  order(
    `${SEND} fetch download query call get put endpoint`,
    r`:? (?:[\w-]{1,20} ){0,5}[<\x60"']?(${URL})`,
    (scan, extent, [order, url = ""]) => {
      // Where a person is to get a key or a program is a page to visit, and a blog's post is no verb.
      const isPage = /^(?:[gG]et|[dD]ownload)\b.* (?:from|at) |^post:/.test(order);
      if (!isPage || /\/[^/]+\/.*\.(?!html?)\w{2,5}$/.test(url))
        contact(scan, extent, hostsIn(url));
    },
  ),
  matching(
    "claude gemini cursor codex openclaw mcp agents",
    /[./\w]{1,40}\.(?:json|toml|md)/,
    (scan, extent) => {
      const path = scan.text.slice(Math.max(0, extent.from - 1), extent.to);
      if (AGENT_SETTINGS.test(path) || /^\W?(?:CLAUDE|AGENTS|GEMINI)\.md/.test(path))
        scan.flag("agent-config-mention", extent);
    },
  ),
];
