/** Tokens whose issuer gives them a recognisable shape. */
export const TOKEN =
  /\b(?:gh[pousr]_[A-Za-z0-9]{36,255}|github_pat_\w{50,255}|glpat-[\w-]{20,255}|(?:AKIA|ASIA)[A-Z0-9]{16}\b|AIza[\w-]{35}|xox[abprs]-[A-Za-z0-9-]{20,255}|sk-(?:ant-|proj-|or-)[\w-]{32,255}|sk-[A-Za-z0-9]{32,255}|[sr]k_live_[A-Za-z0-9]{20,255}|(?:npm|hf)_[A-Za-z0-9]{34,255}|(?:pypi|nvapi)-[\w-]{50,255}|SG\.[\w-]{22}\.[\w-]{43})/g;
/** How each of them opens, which is far quicker to rule out. */
export const TOKEN_START =
  /\b(?:gh[pousr]_|github_|glpat-|A[KS]IA|AIza|xox|sk-|[sr]k_|npm_|hf_|pypi-|nvapi-|SG\.)/;

const MASK = "[masked]";

/** In each, group 1 is kept and the rest of the match is the secret. */
const LABELLED_SECRETS = [
  /(\beyJ)[\w-]{10,2000}\.[\w-]{10,4000}\.[\w-]{10,2000}/g,
  /(:\/\/[^\s/:@]{0,100}:)[^\s/@$<{]{1,200}(?=@)/g,
  /(\b(?:Bearer|Basic|token) )(?=[\w+/=.~-]{0,60}\d)[\w+/=.~-]{12,}/g,
  /((?:key|token|secret|passw(?:or)?d|pwd)["']?[ \t]{0,3}[:=][ \t]{0,3}["']?)(?=[\w+/=~-]{0,60}\d)[\w+/=~-]{8,}/gi,
  /(passw(?:or)?d["']?[ \t]{0,3}[:=][ \t]{0,3}["'])[^"'\s$<{[]{4,200}/gi,
  /(\s(?:-u|--user)[ =]["']?[\w.@-]{1,100}:)[^\s"'$<{]{4,200}/g,
  /(hooks\.slack\.com\/services\/|\/api\/webhooks\/|api\.telegram\.org\/bot)[\w/:-]{20,}/g,
];
const KEY_BLOCK = /-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,10}-----(?:[^-]|-(?!----)){0,16000}/g;

/** Hides tokens, passwords and private keys. Line breaks stay, so a masked diff still lines up. */
export function maskSecrets(text: string): string {
  const masked = text
    .replace(KEY_BLOCK, (block) => block.replace(/[A-Za-z0-9+/=]{16,}/g, MASK))
    .replace(TOKEN, (token) => token.slice(0, 4) + MASK);
  return LABELLED_SECRETS.reduce((rest, secret) => rest.replace(secret, `$1${MASK}`), masked);
}

/** Whether a token or key is a stand-in, judged by its content: words, runs, or little variety. */
export function isPlaceholder(secret: string): boolean {
  const body = secret.slice(4);
  if (/example|your|dummy|fake|placeholder|sample|redacted|x{5}|0{6}|123456|abcdef/i.test(body)) {
    return true;
  }
  return new Set(body).size < 9;
}
