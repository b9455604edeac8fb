import { maskSecrets } from "@skillberth/vet";

// Vetting masks what looks like a secret. On a command line the label alone is reason enough.
const VALUE = String.raw`(?![$"']?\$)(?:"[^"\n]*"|'[^'\n]*'|[^\s"';&|]+)`;
const LABEL =
  "(?:token|secret|passw(?:or)?d|passphrase|credentials?|(?:api|access|private|secret)[_-]?key)";
const LABELLED = [
  String.raw`(\b\w{0,40}(?:${LABEL}|_key|_pass|_pwd)(?:_\w{1,20})? ?= ?)${VALUE}`,
  String.raw`((?:\s--?[\w-]{0,30}|\s[\w:/.-]{0,80}_\w{0,30})${LABEL}[ =])(?!-)${VALUE}`,
  String.raw`(\b(?:(?:mysql\w*|mariadb)\b[^\n|;&]{0,200} -p|(?:sshpass|login)\b[^\n|;&]{0,200} -p ?))${VALUE}`,
  String.raw`(\b(?:authorization|cookie|[\w-]{0,20}${LABEL}): ?(?:(?:bearer|basic|token) )?)(?![ $]|(?:bearer|basic|token) )[^"'\n]+`,
  String.raw`("\w{0,30}${LABEL}\\?" ?: ?\\?")[^"\\$\n]+`,
  String.raw`(\becho )${VALUE}(?= ?\|[^\n]{0,200}(?:--password-stdin|--with-token|sudo -S))`,
].map((pattern) => new RegExp(pattern, "gi"));

/** For every command and remark that goes into a draft or the ledger, which get committed. */
export function masked(given: string): string {
  return maskSecrets(LABELLED.reduce((text, secret) => text.replace(secret, "$1[masked]"), given));
}
