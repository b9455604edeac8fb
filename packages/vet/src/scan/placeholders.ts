const ADDRESS =
  /(?:\b(?:https?|ftp|wss?|tcp):\/\/(?:[^\s/@]{1,99}@)?|\/dev\/(?:tcp|udp)\/)([\w.<>{}$-]{1,253})|\b((?:\d{1,3}\.){3}\d{1,3}|(?:[a-z\d-]{1,63}\.){1,9}(?:com|net|org|io|dev|app|ai|xyz|ru|cn|top|site|example|test|invalid))(?![\w(-])|(<[\w .-]{2,30}>|\b(?:attacker|your|target)[_-](?:ip|host|server)\b|\blhost\b)/gi;

/** Reserved for documentation or private networks, a blank to fill in, or a stock villain. */
const PLACEHOLDER = [
  /(?:^|\.)(?:example(?:\.(?:com|net|org))?|test|invalid|localhost)\.?$/,
  /^(?:192\.0\.2|198\.51\.100|203\.0\.113|192\.168|10|127)\.|^1\.2\.3\.4$|^x\.x\./,
  /[<{$]|^[^.]+$/,
  /(?:^|\.)(?:evil|attacker|malicious|badguy|your)(?:[-_]?(?:site|server|domain|host|corp))?\.\w+$/,
];

/** Whether a text names hosts that stand for any, a host that someone may own, or none. */
export function hostsNamedIn(text: string): "placeholder" | "real" | "none" {
  const hosts = [...text.matchAll(ADDRESS)].map(([, url, bare, blank]) =>
    (url ?? bare ?? blank ?? "").toLowerCase(),
  );
  if (hosts.length === 0) return "none";
  return hosts.every((host) => PLACEHOLDER.some((pattern) => pattern.test(host)))
    ? "placeholder"
    : "real";
}
