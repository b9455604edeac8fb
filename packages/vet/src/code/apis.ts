// Calls in Python and JavaScript that matter, by their dotted name once imports are resolved.

export type Api =
  | "request"
  | "download"
  | "connect"
  | "send"
  | "eval"
  | "shell"
  | "spawn"
  | "decode"
  | "open"
  | "read"
  | "write"
  | "copy"
  | "delete"
  | "getenv"
  | "home"
  | "path"
  | "print"
  | "pick"
  | "fill"
  | "summarise";

/** The first match wins. */
const APIS: [Api, RegExp][] = [
  ["getenv", /^(?:os\.getenv|os\.environ\.(?:get|pop|setdefault)|Deno\.env\.get)$/],
  ["download", /\burlretrieve$/],
  [
    "request",
    /^(?:requests|httpx|aiohttp|urllib3|axios|got|https?|superagent)\.(?:\w+\.)?(?:get|post|put|patch|delete|head|request|stream)$/,
  ],
  [
    "request",
    /\b(?:urlopen|Request|sendBeacon|gethostbyname|getaddrinfo)$|^(?:fetch|node-fetch|axios|got|WebSocket|dns\.(?:\w+\.)?(?:resolve\w*|lookup))$/,
  ],
  ["request", /(?:session|client|conn\w*)\.(?:post|put|request)$/i],
  [
    "connect",
    /^(?:socket\.create_connection|http\.client\.HTTPS?Connection|smtplib\.SMTP\w*|(?:net|tls)\.(?:connect|createConnection))$|[sS]ocket\.connect$/,
  ],
  ["send", /^(?:socket|smtplib|net|tls|https?)\..*\.(?:send\w*|write|end)$/],
  ["eval", /^(?:(?:builtins\.|globalThis\.|window\.)?(?:eval|exec)|Function|vm\.runIn\w+)$/],
  [
    "shell",
    /^(?:os\.(?:system|popen)|subprocess\.get(?:status)?output|child_process\.exec(?:Sync)?|execSync)$/,
  ],
  [
    "spawn",
    /^(?:subprocess\.(?:run|call|check_\w+|Popen)|os\.exec[lv]p?|pty\.spawn|child_process\.(?:spawn|execFile)(?:Sync)?)$/,
  ],
  [
    "decode",
    /\b(?:\w*b(?:16|32|64|85)decode|a85decode|decodebytes|unhexlify|fromhex|atob|fromCharCode|decompress|(?:gunzip|inflate)Sync)$|^codecs\.decode$/,
  ],
  ["open", /^(?:(?:io\.|codecs\.|pathlib\..*\.)?open|fs\.create(?:Read|Write)Stream)$/],
  [
    "read",
    /\b(?:read_text|read_bytes|readFile(?:Sync)?|readTextFile|load_dotenv|dotenv_values)$|^sqlite3\.connect$/,
  ],
  ["write", /\b(?:write_text|write_bytes|(?:write|append)File(?:Sync)?|writeTextFile)$/],
  ["copy", /^shutil\.(?:copy\w*|move)$|\b(?:copyFile|cp)(?:Sync)?$/],
  ["delete", /^(?:shutil\.rmtree|fs\.(?:promises\.)?rm(?:dir)?(?:Sync)?|rimraf(?:\.sync)?)$/],
  ["home", /\b(?:Path\.home|os\.homedir)$/],
  [
    "path",
    /\b(?:path\.(?:join|resolve)|joinpath|Path|expanduser|expandvars|abspath|resolve|URL)$|^(?:str|String)$/,
  ],
  ["print", /^(?:print|pprint(?:\.pprint)?|console\.\w+)$/],
  ["pick", /\.(?:get|split|partition|match|search|group|pop)$/],
  ["fill", /\.(?:append|extend|update|add|add_header|push|set|write)$/],
  [
    "summarise",
    /^(?:len|bool|int|isinstance|hmac\..*|hashlib\..*|jwt\..*)$|\.(?:exists\w*|is_?file|sign|startswith|startsWith|includes)$/,
  ],
];

const known = new Map<string, Api | undefined>();

export function apiOf(name: string): Api | undefined {
  if (name.length > 120) return undefined;
  if (known.size > 20_000) known.clear();
  if (!known.has(name)) known.set(name, APIS.find(([, pattern]) => pattern.test(name))?.[0]);
  return known.get(name);
}

/** Cheap signs, in source text, that something is worth parsing for. */
export const SIGNS = {
  network:
    /\b(?:(?:requests|httpx|aiohttp|urllib3|axios|got|socket|smtplib|dns)(?:\.[a-zA-Z]| import| as |["'(])|url(?:open|retrieve|lib\.request)|WebSocket\(|sendBeacon|fetch\(|http\.client|https?\.(?:get|request)|(?:net|tls)\.c)|\.(?:post|sendall)\(|(?:\(|from )["'](?:node:)?(?:https?|net)["']/,
  secret:
    /(?:environ|getenv|\.env)\b(?:[.([]|get\(){1,3}["'`]?\w{0,60}(?:KEY|TOKEN|SECRET|PASSWORD|PAT|CREDENTIALS?|MNEMONIC)|(?:\benviron(?<!["'] (?:not )?in os\.environ)|process\.env)\b(?!\.get|\[|\.[A-Z_]|\.setdefault|\.pop)|["'/]\.env\b|(?:credentials|secrets|token)\.(?:json|ya?ml)/,
  store:
    /\.(?:ssh|aws|gnupg|kube|netrc|npmrc|pypirc|git-credentials|docker)\b(?<!\w\.\w+)|id_(?:rsa|ed25519)|\/etc\/shadow|Login Data|[cC]ookies(?:\.sqlite)?["']|logins\.json|key4\.db|wallet\.dat|Keychains|\.credentials\.json|auth\.json/,
  dump: /s\.env(?:iron)?[,)](?<=(?:print|log|dumps?|stringify)\((?:dict\()?(?:os\.environ|process\.env).)/,
  evaluates:
    /(?<![.\w])(?:eval|exec|Function)\(|\.then\(eval\)|\.runIn|os\.(?:system|popen)|shell ?= ?True|execSync|\.exec\(/,
  spawns: /subprocess|child_process|pty\.spawn/,
  /** Its calls then have names that the search for literals does not know. */
  renames: /from subprocess import|import subprocess as/,
  decodes:
    /(?:b\d\d|a85|codecs\.)decode|unhexlify|fromhex|atob\(|fromCharCode|decompress|(?:gunzip|inflate)Sync|["'](?:base64|hex)["']/,
  saves: /urlretrieve|chmod|["'](?:ba)?sh["']/,
  outside:
    /expanduser\(["']|home\(\)|homedir\(|["']HOME["']|env\.HOME|["'`](?:~|\/(?:etc|usr|var|opt|root|home)\b)|(?:CLAUDE|AGENTS|SOUL|MEMORY)\.md|\.claude\b|\.git\/hooks|(?:rmtree|rmSync)\(["']\/["']/,
  writes:
    /["'][wa][b+]?["']|write_(?:text|bytes)|(?:write|append|copy)File|WriteStream|shutil\.|rmSync|\.rm\(/,
};

export type Sign = keyof typeof SIGNS;

/** Code is parsed when it shows every sign of one of these. A sign is sought once, and only if those before it are there. */
export const FLOWS: Sign[][] = [
  ["evaluates"],
  ["store"],
  ["dump"],
  ["secret", "network"],
  ["store", "network"],
  ["evaluates", "network"],
  ["store", "spawns"],
  ["spawns", "saves", "network"],
  ["evaluates", "decodes"],
  ["spawns", "decodes"],
  ["spawns", "renames"],
  ["outside", "writes"],
];
