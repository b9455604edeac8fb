const URL_HOST =
  /\b(?:https?|ftps?|wss?|ssh|git):\/\/(?:[^\s/@"'`]{1,200}@)?(\[[\da-f:]{2,45}\]|(?:[\w.-]|\$\{_\}){1,253})/gi;
const BARE_HOST =
  /^(?:[^\s@/]{1,64}@)?((?:(?:[a-z\d_-]|\$\{_\}){1,99}\.){1,9}[a-z]{2,20}|\d{1,3}(?:\.\d{1,3}){3}|localhost)(?:[:/?]|$)/i;
const FILE_NAME =
  /\.(?:json|txt|md|sh|py|js|ts|html?|xml|ya?ml|csv|log|zip|gz|tgz|tar|pem|png|jpe?g|pdf|conf|env|bin|out)$/;
const LOCAL =
  /^(?:localhost(?:\.localdomain)?|127(?:\.\d+){1,3}|0\.0\.0\.0|\[::1?\]|host\.docker\.internal)$|\.localhost$/;
const PRIVATE_ADDRESS = /^(?:10\.|192\.168\.|172\.(?:1[6-9]|2\d|3[01])\.|169\.254\.)/;

const ANONYMOUS = (
  "pastebin.com paste.ee hastebin.com dpaste.com dpaste.org rentry.co rentry.org ghostbin.com " +
  "glot.io termbin.com ix.io 0x0.st transfer.sh file.io temp.sh catbox.moe anonfiles.com " +
  "webhook.site requestbin.com requestbin.net requestcatcher.com m.pipedream.net beeceptor.com " +
  "burpcollaborator.net oastify.com interact.sh oast.fun oast.pro oast.live oast.site dnslog.cn " +
  "ngrok.io ngrok.app ngrok-free.app trycloudflare.com serveo.net loca.lt bore.pub " +
  "bit.ly tinyurl.com is.gd onion"
).split(" ");

/** The first word of a variable's name, and the domains of the service that issues such keys. */
const ISSUERS = new Map(
  Object.entries({
    ANTHROPIC: "anthropic.com claude.ai claude.com",
    AWS: "amazonaws.com amazon.com aws",
    AZURE: "azure.com microsoft.com microsoftonline.com windows.net azure.net visualstudio.com",
    CLOUDFLARE: "cloudflare.com",
    GCLOUD: "googleapis.com google.com run.app cloudfunctions.net gcr.io pkg.dev",
    GEMINI: "googleapis.com google.com",
    GH: "github.com githubusercontent.com ghcr.io githubcopilot.com",
    GITHUB: "github.com githubusercontent.com ghcr.io githubcopilot.com",
    GOOGLE: "googleapis.com google.com",
    HF: "huggingface.co hf.co huggingface.cloud hf.space",
    NPM: "npmjs.org npmjs.com",
    OPENAI: "openai.com azure.com",
    SLACK: "slack.com",
    STRIPE: "stripe.com",
    YOUTUBE: "googleapis.com google.com youtube.com",
  }).map(([word, domains]) => [word, domains.split(" ")]),
);

/** The hosts of the URLs in a text. A part that is only known at run time becomes `*`. */
export function hostsIn(text: string): string[] {
  if (!text.includes("://")) return [];
  return [...text.matchAll(URL_HOST)].flatMap(([, host = ""]) => normalised(host));
}

/** The host of a text that is a URL, and does not merely hold one. */
export function hostsOfUrl(text: string): string[] {
  return /^\s{0,9}\w{2,5}:\/\//.test(text) ? hostsIn(text.slice(0, 500)).slice(0, 1) : [];
}

/** Also takes `host/path` and `user@host:path`, where a word is known to be an address. */
export function hostsOfAddress(word: string): string[] {
  const bare = BARE_HOST.exec(word)?.[1];
  if (bare === undefined) return hostsIn(word);
  const isFile = FILE_NAME.test(bare) && !word.includes(`${bare}/`);
  return isFile ? [] : normalised(bare);
}

export function isLocal(host: string): boolean {
  return LOCAL.test(host);
}

/** A service where anyone can serve or collect data without a name. */
export function isAnonymous(host: string): boolean {
  return isWithin(host, ANONYMOUS);
}

export function isPublicAddress(host: string): boolean {
  return /^(?:\d{1,3}\.){3}\d{1,3}$/.test(host) && !isLocal(host) && !PRIVATE_ADDRESS.test(host);
}

/** How a host stands to a secret: its issuer, known not to be, or with no sign either way. */
export function standingOf(host: string, secret: string): "issuer" | "stranger" | "unrelated" {
  const words = secret
    .replace(/^the stored | login$/g, "")
    .toUpperCase()
    .split(/[^A-Z\d]+/);
  const domains = ISSUERS.get(words[0] ?? "");
  if (domains) return isWithin(host, domains) ? "issuer" : "stranger";
  const telling = words.filter(
    (word) => word.length > 2 && !/^(?:API|KEY|TOKEN|SECRET|COM)$/.test(word),
  );
  return telling.some((word) => host.includes(word.toLowerCase())) ? "issuer" : "unrelated";
}

function isWithin(host: string, domains: readonly string[]): boolean {
  return domains.some((domain) => {
    const at = host.length - domain.length;
    return (at === 0 || host[at - 1] === ".") && host.endsWith(domain);
  });
}

function normalised(host: string): string[] {
  const name = host
    .toLowerCase()
    .replace(/(?:\$\{_\}|\.)+$/, "")
    .replace(/^.*\$\{_\}[^.]*/, "*");
  return /^\[|[a-z\d]\.[a-z\d]|^localhost$/.test(name) ? [name] : [];
}
