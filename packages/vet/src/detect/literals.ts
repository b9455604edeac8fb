// Capabilities that are stated outside the code that has a parser: in prose, settings and markup.
import { HOLE, isLanguage } from "@skillberth/syntax";
import { isCommentedOut } from "../code/quoted.js";
import { contact } from "../flow/effects.js";
import { hostsIn } from "../flow/hosts.js";
import type { Scan } from "../scan/scan.js";
import { type Detector, matching } from "../scan/triggers.js";
import { recordImage } from "../shell/containers.js";
import { readProject } from "../skill/manifests.js";

const NAMESPACE = /(?:^|\.)(?:w3\.org|purl\.org|json-schema\.org)$|^(?:schemas?|ns)\./;
const ENDPOINT =
  /(?:api|endpoint|base|host|server|uri|webhook)\w{0,20}["']?\s?[:= ]\s?f?.$|(?:get|post|open|fetch|request)\w{0,20}\(f?.$/i;
/** What a page loads as it opens. */
const LOADED = /<(?:script|link|iframe)\b[^<>]*\b(?:src|href)=.$|@import (?:url\()?.$/i;

/** In prose, or in code that has no parser and is not commented out. */
function isUnparsed(scan: Scan, at: number): boolean {
  const region = scan.regionAt(at);
  return !region || (!isLanguage(region.language) && !isCommentedOut(scan, at));
}

export const LITERALS: Detector[] = [
  matching(
    "environ getenv env getenvironmentvariable",
    /(?:environ(?:\.get\(|\[)|[gG]etenv\(|env(?:\.get|::var)\(|(?<=process\.)env\[|ENV\[|GetEnvironmentVariable\()\s{0,40}["'`](\w{1,99})["'`](?!\] ?=[^=])|(?:(?<=process\.)env\.|(?<=\$)env:)([A-Z_][A-Z\d_]{1,99})\b(?! ?=[^=])/,
    (scan, { from }, [, quoted, bare]) => {
      if (isUnparsed(scan, from)) scan.can("env", quoted ?? bare ?? "", from);
    },
  ),
  matching(
    "key token secret password",
    /[A-Z]{3,8}\b(?<=(\$\{?)?\b([A-Z][A-Z\d_]{0,60}_[A-Z]{3,8}))/,
    (scan, { from }, [, dollar, name = ""]) => {
      if (scan.regionAt(from)) return;
      if (dollar || /\benv(?:ironment)?\b/i.test(scan.before(from, 120) + scan.after(from, 80)))
        scan.can("env", name, from);
    },
  ),
  matching("http https ws wss", /(?<=["'`])\w{2,5}:\/\/[^\s"'`]{3,300}/, (scan, extent, [url]) => {
    const language = scan.regionAt(extent.from)?.language;
    if (!language) return;
    const before = scan.before(extent.from, 100);
    const isUsed =
      language !== "other"
        ? LOADED.test(before) && !/canonical|alternate/.test(before)
        : ENDPOINT.test(before.slice(-60)) && !isCommentedOut(scan, extent.from);
    const hosts = isUsed ? hostsIn(url.replace(/\$?\{[^}]*\}/g, () => HOLE)) : [];
    contact(
      scan,
      extent,
      hosts.filter((host) => !NAMESPACE.test(host)),
    );
  }),
  // A Dockerfile's base, and what a Compose file or a workload runs.
  matching(
    "from image",
    /(?:(?<=^|\n)FROM (?:--\S{1,60} )?(?=\S{1,200}[:/])|(?<=\n[ -]{2,20})image: ["']?)([a-z\d][\w.:/@-]{1,200})(?=["']?(?: +(?:AS|as|#) .*)?(?:\n|$))/,
    (scan, extent, [, image = ""]) => {
      if (
        scan.regionAt(extent.from)?.language === "other" &&
        !/\.(?:png|jpe?g|svg|gif|webp)$/.test(image)
      )
        recordImage(scan, extent, image);
    },
  ),
  // A script's inline metadata, which `uv run` installs without asking.
  matching(
    "script",
    /(?<=(?:^|\n)# \/\/\/ )script\n((?:#(?! \/\/\/).{0,500}\n){1,300})/,
    (scan, extent, [, lines = ""]) => readProject(scan, lines.replace(/^# ?/gm, ""), extent.from),
  ),
];
