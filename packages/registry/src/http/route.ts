import { unsafe } from "@skillberth/schema";
import type { Config, Environment } from "@skillberth/workspace";
import type { Dispatcher } from "undici";

export interface Route {
  env: Environment;
  network: Config["network"];
  /** Authorities to trust, and a client certificate for the first origin. All are PEM. */
  tls?: { ca?: string | string[]; cert?: string; key?: string; rejectUnauthorized?: boolean };
}

const dispatchers = new Map<string, Dispatcher>();

/** Shared, so that connections are used again. Idle ones do not keep the process alive. */
export async function dispatcherFor(
  url: URL,
  { env, network, tls }: Route,
  isFirstOrigin: boolean,
): Promise<Dispatcher> {
  const { Agent, ProxyAgent } = await import("./agents.js");
  const uri = proxyFor(url, env);
  const timeout = Math.ceil(network.timeoutSeconds * 1000);
  const connect = { ...(isFirstOrigin ? tls : { ca: tls?.ca }), timeout };
  const timeouts = { headersTimeout: timeout, bodyTimeout: timeout };
  // Many proxies allow a tunnel only to port 443, so plain HTTP is sent without one.
  const proxied = { proxyTunnel: false, requestTls: connect, proxyTls: { timeout }, ...timeouts };

  const key = JSON.stringify([uri, connect]);
  const dispatcher =
    dispatchers.get(key) ??
    (uri ? new ProxyAgent({ uri, ...proxied }) : new Agent({ connect, ...timeouts }));
  dispatchers.set(key, dispatcher);
  return dispatcher;
}

/** undici can read these variables too, but only the process's own, and it prints a warning. */
function proxyFor(url: URL, env: Environment): string | null {
  const setting = (name: string): string => env[name.toLowerCase()] || env[name] || "";
  const names = [url.protocol === "https:" ? "HTTPS_PROXY" : "HTTP_PROXY", "ALL_PROXY"];
  const name = names.find(setting);
  if (name === undefined || isExempt(url, setting("NO_PROXY"))) return null;

  const proxy = setting(name).replace(/^(?!\w+:\/\/)/, "http://");
  if (/^https?:/i.test(proxy) && URL.canParse(proxy)) return proxy;
  const hint = `Set ${name} to http://host:port, or unset it.`;
  throw unsafe("proxy-invalid", `${name} is not the URL of an HTTP proxy.`, hint);
}

function isExempt({ hostname, port, protocol }: URL, noProxy: string): boolean {
  const host = hostname.replace(/^\[|\]$/g, "");
  const spellings = [host, hostname, `${hostname}:${port || (protocol === "https:" ? 443 : 80)}`];
  return noProxy.split(/[\s,]+/).some((entry) => {
    const domain = entry.toLowerCase().replace(/^\*?\./, "");
    if (domain === "") return false;
    return domain === "*" || spellings.some((name) => `.${name}`.endsWith(`.${domain}`));
  });
}
