// Commands that open a port.
import { byName } from "@skillberth/syntax";
import { listen } from "../flow/effects.js";
import { type Invocation, valuesOf } from "./invocation.js";

const ANY = /^(?!-h|--help|--version)/;

/** The arguments by which each does so, and the port that it takes unless told. */
const SERVERS = byName<[args: RegExp, usual?: string]>({
  "http.server simplehttpserver uvicorn gunicorn hypercorn": [ANY, "8000"],
  "http-server live-server": [ANY, "8080"],
  serve: [ANY, "3000"],
  flask: [/\brun\b/, "5000"],
  streamlit: [/^run /, "8501"],
  jupyter: [/^(?:lab|notebook|server)\b/, "8888"],
  tensorboard: [/--logdir/, "6006"],
  "vllm mkdocs": [/^serve\b/, "8000"],
  ollama: [/^serve\b/, "11434"],
  php: [/(?:^| )-S /],
  "nc ncat netcat": [/(?:^| )(?:-[a-z]{0,4}l[a-z]{0,4}|--listen)\b/],
  socat: [/-LISTEN:/i],
  "kubectl oc": [/\b(?:port-forward|proxy)\b/],
  ssh: [/(?:^| )-[a-zA-Z]{0,3}[LD] /],
});

export function recordServer({ scan, extent, program, words }: Invocation): void {
  const isLaunched = program === "python" ? words[0] === "-m" : /^(?:npx|bunx|uvx)$/.test(program);
  const at = isLaunched ? words.findIndex((word) => !word.startsWith("-")) : -1;
  const [args, usual] = SERVERS.get(words[at]?.toLowerCase() ?? program) ?? [];
  const rest = args ? words.slice(at + 1) : [];
  if (!args?.test(rest.join(" "))) return;
  const named = valuesOf(/^--(?:server\.)?(?:port|host|bind|ip)$|^-[LD]$/, rest);
  listen(scan, extent, named.length > 0 && usual !== "8000" ? named : [...named, ...rest], usual);
}
