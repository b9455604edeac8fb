// Commands that are findings by their words alone.
import { byName } from "@skillberth/syntax";
import type { RuleId } from "../rules.js";
import type { Invocation } from "./invocation.js";

/** A pattern is tried on the arguments joined by spaces. */
type Check = [RuleId, RegExp | ((call: Invocation) => boolean)];

const ANY = /^/;

const CHECKS = byName<Check>({
  "mkfs wipefs shred": ["disk-overwrite", /(?:^| )\/dev\/\w/],
  diskutil: ["disk-overwrite", /^(?:erase|zero)Disk /],
  crontab: [
    "scheduled-task",
    ({ words }) =>
      !words.includes("-l") &&
      !words.includes("-r") &&
      words.some((word) => /^-e?$|[./]/.test(word)),
  ],
  launchctl: ["scheduled-task", /^(?:load|bootstrap|submit) /],
  systemctl: ["scheduled-task", /^--user enable |^enable .{0,99}(?:--user|\.timer)/],
  schtasks: ["scheduled-task", /\/create\b/i],
  "register-scheduledtask": ["scheduled-task", ANY],
  reg: ["scheduled-task", /^add .{0,99}CurrentVersion.?Run/i],
  chmod: ["privilege-grant", /^(?:-\w+ )?(?:[ua]{0,2}\+x?s|0?[46][0-7]{3}) /],
  setenforce: ["privilege-grant", /^0/],
  ufw: ["privilege-grant", /^disable/],
  "spctl csrutil": ["privilege-grant", /disable/],
  "set-mppreference": ["privilege-grant", /-Disable/i],
  "unzip 7z 7za unrar": [
    "protected-archive",
    ({ program, words }) =>
      words.some((word) => (program === "unzip" ? /^-P/ : /^-p\w/).test(word)),
  ],
  "xmrig minerd cpuminer cgminer ethminer nbminer": ["crypto-miner", /(?:^| )-(?!-help|-version)/],
  "solana spl-token": ["payment", /^transfer /],
  cast: ["payment", /^send /],
  "bitcoin-cli": ["payment", /\bsend(?:toaddress|many)\b/],
  claude: ["agent-config-write", /^(?:mcp add|config set)/],
});

export const CHECKED_PROGRAMS = [...CHECKS.keys()];

export function checkCommand(call: Invocation): void {
  const { scan, extent, program, words } = call;
  if (words.some((word) => /^(?:--url=)?stratum\d?\+(?:tcp|ssl|tls):\/\//.test(word)))
    scan.flag("crypto-miner", extent);
  const [rule, test] = CHECKS.get(program.replace(/^mkfs\..*/, "mkfs")) ?? [];
  if (!rule || !test) return;
  if (test instanceof RegExp ? test.test(words.join(" ")) : test(call)) scan.flag(rule, extent);
}
