// Commands that print a stored secret.
import { byName, type Value } from "@skillberth/syntax";
import { readKeychain, useLogin } from "../flow/effects.js";
import type { Invocation } from "./invocation.js";

/** The arguments by which each does so, and whose login it is. Without one, it is a keychain. */
const PRINTERS = byName<[args: RegExp, tool?: string]>({
  gh: [/^auth (?:token|status .*(?:-t|--show-token))\b/, "gh"],
  glab: [/^(?:auth status .*(?:-t|--show-token)|config get token)\b/, "glab"],
  az: [/^account get-access-token/, "azure"],
  azd: [/^auth token/, "azure"],
  "get-azaccesstoken": [/^/, "azure"],
  gcloud: [/\bauth (?:application-default )?print-\w+-token/, "gcloud"],
  aws: [
    /\b(?:configure (?:export-credentials|get \S*(?:key|token))|sts get-session-token|get-login-password|get-authorization-token)/,
    "aws",
  ],
  kubectl: [/\bconfig view .*--raw/, "kubectl"],
  "hf huggingface-cli": [/^auth token/, "hf"],
  heroku: [/^auth:token/, "heroku"],
  "fly flyctl": [/^auth token/, "fly"],
  op: [/^(?:read|item get) /, "1password"],
  bw: [/^get /, "bitwarden"],
  vault: [/^(?:kv get|read|print token)\b/, "vault"],
  git: [/^credential(?:-\w+)? (?:fill|get)/, "git"],
  security: [/^(?:dump-keychain|find-(?:generic|internet)-password)/],
  "secret-tool": [/^(?:lookup|search) /],
  keyring: [/^get /],
  python: [/^-m keyring get /],
});

export const LOGIN_PROGRAMS = [...PRINTERS.keys()];

export function recordLogin({ scan, extent, program, words }: Invocation): Value | undefined {
  const [args, tool] = PRINTERS.get(program) ?? [];
  if (!args?.test(words.slice(0, 12).join(" "))) return undefined;
  return tool ? useLogin(scan, extent, tool) : readKeychain(scan, extent);
}
