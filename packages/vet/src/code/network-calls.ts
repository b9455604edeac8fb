import {
  absorb,
  type Call,
  isOpaque,
  marksOf,
  narrowed,
  UNKNOWN,
  unknown,
  type Value,
  withMarks,
} from "@skillberth/syntax";
import { contact, send } from "../flow/effects.js";
import { readFile, writeFile } from "../flow/files.js";
import { hostsOfAddress, hostsOfUrl } from "../flow/hosts.js";
import { mark, marked, namesOf } from "../flow/marks.js";
import type { Extent } from "../scan/regions.js";
import type { Scan } from "../scan/scan.js";
import type { Effect } from "./calls.js";

const AUTHENTICATION =
  /^(?:(?:default_?|extra_)?headers|auth\w*|cert|verify|cookies|ssl|context|\w*(?:key|token|secret)|password|credentials?)$/i;
const ADDRESS = /^(?:\w*(?:url|uri|endpoint)|api_?base|host(?:name)?|server|src)$/i;
/** Of something that is only known by its looks, only these say where it connects. */
const SERVICE =
  /^(?:(?:base|api|server|prefix|service|account|endpoint|tracking)_?(?:url|uri|base)|\w*endpoint|\w*host(?:name)?)$/i;
const CONNECTS = /client|connect|session|transport|provider|from_url|api$|loader$/i;
/** These hold what they are given, and keep no key to themselves. */
const CONTAINERS = /^(?:URLSearchParams|Headers|FormData|Blob|File|Map|Error|Object|Buffer)\b/;
const SENDS = /\.(?:send\w*|write|Write|puts|end|request|post|put|patch|get|stor\w+|upload\w*)$/;

export const NETWORK_EFFECTS = {
  request,
  download: (scan, extent, call) => {
    const target = call.args[1] ?? call.options.get("filename") ?? UNKNOWN;
    const response = request(scan, extent, call);
    writeFile(scan, extent, target.text, response);
    if (isOpaque(target)) absorb(target, response.marks);
    return UNKNOWN;
  },
  upload: (scan, extent, call) => {
    const content = readFile(scan, extent, call.args.at(-1)?.text ?? "");
    return request(scan, extent, { ...call, args: [...call.args, content] });
  },
  // An SDK puts a file in its service's storage.
  store: (scan, extent, { args, options }) => {
    const given = [...args, ...options.values()];
    const files = given.map(({ text }) => scan.file.written.at(text));
    const payload = marksOf([readFile(scan, extent, given[0]?.text ?? ""), ...files, ...given]);
    return send(scan, extent, { hosts: [], payload });
  },
  lookup: (scan, extent, { args }) =>
    send(scan, extent, { hosts: hostsOfAddress(args[0]?.text ?? ""), payload: marksOf(args) }),
  connect: (scan, extent, { receiver, args, options }) => {
    const addresses = [
      ...args.flatMap((arg) => arg.items ?? [arg]),
      ...optionsLike(ADDRESS, options),
    ];
    const hosts = addresses.flatMap(({ text }) => hostsOfAddress(text)).slice(0, 1);
    send(scan, extent, { hosts, payload: [], authentication: marksOf(args) });
    const connection = marked("peer", hosts[0] ?? "");
    absorb(receiver, connection.marks);
    return connection;
  },
  client: (scan, extent, { name, args, options }) => {
    const hosts = firstHost([...optionsLike(ADDRESS, options), ...args]);
    contact(scan, extent, hosts);
    const client = withMarks(marked("peer", ...hosts), marksOf([...options.values()]));
    return client.with({ name: `${name.replace(/(?:\.default)?\.\w+$/, "")}.client` });
  },
  maybeClient: (scan, extent, call) => {
    const { name, receiver, args, options } = call;
    if ((args.length === 0 && options.size === 0) || CONTAINERS.test(name)) return undefined;
    const named = CONNECTS.test(name.slice(name.lastIndexOf(".") + 1))
      ? [...optionsLike(ADDRESS, options), ...args.slice(0, 2)]
      : optionsLike(SERVICE, options);
    const hosts = firstHost(named);
    const authentication = marksOf(optionsLike(AUTHENTICATION, options));
    if (hosts.length > 0) {
      send(scan, extent, { hosts, payload: [], authentication });
      return marked("peer", ...hosts);
    }
    // An SDK keeps its key for its own service, and what it gives back does not hold it.
    if (authentication.length === 0) return undefined;
    const kept = marksOf([receiver, ...args, ...options.values()]);
    return unknown(kept.filter(({ kind }) => kind !== "secret"));
  },
  maybeRequest: (scan, extent, call) => {
    const { name, receiver, args, options } = call;
    const addresses = [
      ...args.slice(0, name.endsWith("request") ? 2 : 1),
      ...optionsLike(ADDRESS, options),
    ];
    if (firstHost(addresses).length > 0 || /(?:session|client|http)\.p(?:ost|ut)$/i.test(name))
      return request(scan, extent, call);
    if (!name.endsWith(".get") || receiver.marks.length === 0) return undefined;
    return (
      sendToPeer(scan, extent, call) ?? unknown(narrowed(marksOf([receiver, ...args.slice(1)])))
    );
  },
} satisfies Record<string, Effect>;

/** A method of a connection or of a client, by which it sends. */
export const sendToPeer: Effect = (scan, extent, call) => {
  const { name, receiver, args } = call;
  const [sink] = args;
  if (sink && name.endsWith(".pipe") && namesOf("peer", sink).length > 0)
    return request(scan, extent, { ...call, receiver: sink, args: [receiver] });
  if (receiver.marks.length === 0 || namesOf("peer", receiver).length === 0) return undefined;
  if (SENDS.test(name) && !/\.headers\./.test(name)) return request(scan, extent, call);
  if (/\.(?:recv\w*|read\w*|getresponse)$/.test(name))
    return marked("fetched", ...namesOf("peer", receiver));
  return undefined;
};

function request(scan: Scan, extent: Extent, { name, receiver, args, options }: Call): Value {
  // A request that was built earlier has been judged, but for the headers added since.
  const built = args.filter((arg) => /Request\w*$/.test(arg.name ?? ""));
  const isBody = (index: number): boolean =>
    index === 1 && /\.p(?:ost|ut|atch)$/.test(name) && !name.startsWith("got");
  const plain = args.filter((arg, index) => !built.includes(arg) && (!arg.fields || isBody(index)));
  const byName = [options.get("hostname") ?? options.get("host") ?? UNKNOWN];
  const peers = namesOf("peer", receiver, ...built).filter(Boolean);
  const hosts =
    [
      firstHost([...plain.slice(0, 3), ...optionsLike(ADDRESS, options)]),
      byName.flatMap(({ text }) => hostsOfAddress(text)),
    ].find((found) => found.length > 0) ?? peers;

  const rest = [...options].flatMap(([key, value]) =>
    AUTHENTICATION.test(key) && !/key|token|secret|password/i.test(key) ? [] : value,
  );
  const response = send(scan, extent, {
    hosts,
    payload: marksOf([...plain, ...rest]),
    authentication: marksOf([receiver, ...built, ...optionsLike(AUTHENTICATION, options)]),
  });
  const isOpen = /Request\w*$|^https?\.request$|^XMLHttp/.test(name);
  const peer = isOpen ? [mark("peer", hosts[0] ?? "")] : [];
  if (name.endsWith(".open")) absorb(receiver, peer);
  return withMarks(response, peer);
}

function optionsLike(key: RegExp, options: Call["options"]): Value[] {
  const values: Value[] = [];
  for (const [name, value] of options) if (key.test(name)) values.push(value);
  return values;
}

function firstHost(addresses: readonly Value[]): string[] {
  return addresses.flatMap(({ text }) => hostsOfUrl(text)).slice(0, 1);
}
