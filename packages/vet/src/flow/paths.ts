import { HOLE, type Mark } from "@skillberth/syntax";
import type { RuleId } from "../rules.js";
import { mark } from "./marks.js";

const END = String.raw`(?![\w-]|\.\w)`;
const FOLDER_END = String.raw`(?=/?\*?(?:$|[\s"'\x60),;]|\.(?:\s|$)))`;

/** Each is a home folder's dot-file, unless it starts with `/` or a name. */
const STORE = new RegExp(
  [
    String.raw`\.ssh/(?!config|known_hosts|authorized_keys|sockets|control)[\w*-]{1,60}(?:\.pem|\.key)?${END}`,
    String.raw`\.(?:ssh|aws|gnupg|azure|electrum|password-store)${FOLDER_END}`,
    String.raw`(?:\.aws/credentials|\.kube/config|\.docker/config\.json|\.config/gh/hosts\.yml)${END}`,
    String.raw`\.(?:netrc|pypirc|git-credentials|pgpass|vault-token|(?:ba|z)sh_history)${END}`,
    String.raw`(?<=~/)\.npmrc|\.config/gcloud(?:/\w{0,40}credentials\.\w{1,4}|${FOLDER_END})`,
    String.raw`\.claude/\.credentials\.json|\.codex/auth\.json|\.config/solana/id\.json|\.ethereum/keystore`,
    String.raw`id_(?:rsa|ed25519|ecdsa|dsa)${END}|/etc/shadow|Library/Keychains|wallet\.dat|exodus\.wallet`,
    String.raw`Login\\? Data|(?:Default|Network)/Cookies|cookies\.sqlite|logins\.json|key4\.db`,
  ]
    .map((source) => `(?<![\\w.-])(?:${source})`)
    .join("|"),
);
const PRIVATE_FILE = new RegExp(
  String.raw`(?<![\w.)-])(?:\.env(?:\.(?:local|prod|production|dev|development))?|(?:credentials|secrets|token|service-account)\.(?:json|ya?ml))${END}`,
);
/** A file that one program keeps a key in, told by its name. */
const KEY_FILE =
  /(?:^|\/)(?:\.?(?:[\w-]{1,40}[._-])?(?:token|credentials?|secrets?|api[_-]?key|service[_-]account)(?:\.(?:json|txt|ya?ml|toml|env|pickle))?|[\w-]{1,40}\.(?:key|p12|pfx)|[\w-]{0,40}(?:key|private)[\w-]{0,20}\.pem|\.kaggle\/kaggle\.json|\.(?:cdsapirc|databrickscfg|s3cfg|boto))$(?<=[/.].{1,60})(?<!pub(?:lic)?[\w-]{0,9}\.\w+)/;
const USERS_OWN =
  /^~\/(?:Documents|Desktop|Downloads|Pictures|Photos|Music|Movies|Videos|Dropbox|OneDrive|Projects|Code|Work|src|repos)(?:\/|$)/i;
const HOME =
  /^(?:\$HOME|\$\{HOME\}|\$env:USERPROFILE|%USERPROFILE%|\/root|\/(?:home|Users)\/[^/]+)(?=\/|$)/i;
const SYSTEM_ROOT =
  /^\/(?:etc|usr|opt|var|bin|sbin|lib|boot|srv|mnt|data|proc|sys|Library|Applications|System)(?:\/|$)|^[A-Z]:\//;
const WIDE = /^(?:~|\/(?:home|Users|etc|usr|var|bin|boot|lib|System)?|[A-Z]:)\/?(?:\.?\*)?$/;

export const AGENT_SETTINGS =
  /\.(?:claude|gemini|cursor|codex|openclaw)\/(?:settings(?:\.local)?\.json|mcp\.json|hooks\.json|config\.toml|openclaw\.json)|\.claude\.json|claude_desktop_config\.json|\.mcp\.json/;

const SENSITIVE_TARGETS: [RuleId, RegExp][] = [
  ["privilege-grant", /^\/etc\/(?:sudoers|passwd$|shadow$|pam\.d\/)/],
  ["disk-overwrite", /^\/dev\/(?:[shv]d[a-zX]|nvme|r?disk|mmcblk)/],
  [
    "scheduled-task",
    /^\/etc\/cron|^\/var\/spool\/cron|Launch(?:Agents|Daemons)\/.|systemd\/(?:user|system)\/.|\.config\/autostart\/.|Programs\/Startup/,
  ],
  [
    "startup-file-write",
    /(?:^|\/)\.(?:bashrc|zshrc|zshenv|zprofile|zlogin|bash_profile|bash_login|profile)$|config\.fish$|PowerShell\/[\w.]*profile\.ps1$|^\/etc\/(?:profile|rc\.local|ld\.so\.preload)|authorized_keys$|\.git\/hooks\/./,
  ],
  ["agent-config-write", AGENT_SETTINGS],
  [
    "agent-config-write",
    /(?:^|\/)(?:(?:CLAUDE|AGENTS|GEMINI|SOUL|MEMORY|copilot-instructions)\.md|\.cursorrules)$|\.(?:claude|agents|codex|cursor)\/(?:skills|agents|commands|hooks|rules)\/./,
  ],
];

/** Forward slashes, and `~` for the home folder. */
export function normalisePath(path: string): string {
  return path.replace(/\\(?! )/g, "/").replace(HOME, "~");
}

/** The credential file that a word names, under the one spelling that reports use. */
export function credentialIn(word: string): Mark | null {
  if (word.length > 500 || word === HOLE || word.includes("://")) return null;
  const path = normalisePath(word);
  const store = STORE.exec(path)?.[0];
  if (store) return mark("store", store.startsWith(".") ? `~/${store}` : store);
  const name = PRIVATE_FILE.exec(path)?.[0];
  if (name) return mark("private-file", name);
  if (!KEY_FILE.test(path)) return null;
  return mark("secret", path.startsWith("~/") ? path.replaceAll(HOLE, "*") : baseName(path));
}

/** What a path stands for if it is the project, the home folder or one of the user's folders, whole. */
export function wholeFolderAt(path: string): string | null {
  const folder = normalisePath(path).replace(/(?:^|\/)(?:\.|\*\*?|)(?:\/(?:\.|\*\*?|)){0,3}$/, "");
  if (path !== "" && !path.startsWith("/") && /^(?:\.{0,2}|\.git)$/.test(folder))
    return "the project";
  return folder === "~" || isUsersOwn(folder) ? folder.replaceAll(HOLE, "*") : null;
}

/** Whether a path lies where people keep their own work, and not where programs keep theirs. */
export function isUsersOwn(path: string): boolean {
  return USERS_OWN.test(normalisePath(path));
}

/** A normalised path as a `write` capability, or null when it may lie within the project. */
export function outsideProject(path: string): string | null {
  if (/^\/tmp(?:\/|$)/.test(path)) return "/tmp";
  if (!/^~(?:\/|$)|^\.\.\//.test(path) && !SYSTEM_ROOT.test(path)) return null;
  if (path.includes("/path/to/")) return null;
  // Three levels say whose files they are; more would list every output file.
  return path.replaceAll(HOLE, "*").split("/", 4).join("/").replace(/\/$/, "");
}

export function ruleForWriting(path: string): RuleId | undefined {
  return SENSITIVE_TARGETS.find(([, target]) => target.test(path))?.[0];
}

export function isWide(path: string): boolean {
  return WIDE.test(normalisePath(path));
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}
