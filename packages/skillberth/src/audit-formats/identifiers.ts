// Skills, packages and licences under the names that other tools know them by.
import { originOf } from "@skillberth/standing";
import { scopeFor, type Workspace } from "@skillberth/workspace";
import { PackageURL } from "packageurl-js";
import deprecatedIds from "spdx-license-ids/deprecated.json";
import currentIds from "spdx-license-ids/index.json";
import type { Unit } from "./run.js";

export interface Identifiers {
  purl?: string;
  externalReferences?: { type: "vcs" | "distribution"; url: string }[];
}

/** A system package's URL needs the distribution, which no skill names. */
const PURL_TYPES = new Map(
  Object.entries({
    pypi: "pypi",
    npm: "npm",
    cargo: "cargo",
    gem: "gem",
    go: "golang",
    conda: "conda",
  }),
);
const LICENCE_IDS = new Map([...currentIds, ...deprecatedIds].map((id) => [id.toLowerCase(), id]));

/** By its source, so that an advisory on a repository or a release finds it. */
export function identifyUnit(unit: Unit, workspace: Workspace): Identifiers {
  const { name, version, source } = unit;
  const generic = (qualifiers?: Record<string, string>): string | undefined =>
    purlOf("generic", name, version, { qualifiers });
  if (!source || source.kind === "plugin" || source.kind === "bundled") return { purl: generic() };
  const { kind, location, path, resolved } = source;
  const origin = originOf(
    { ...source, kind },
    workspace,
    scopeFor(workspace, unit.scope === "user"),
  );
  if (kind === "npm") {
    return {
      purl: purlOf("npm", (origin?.id ?? location).replace(/^npm:/, ""), resolved ?? version),
    };
  }

  const url = publicUrl(location);
  if (!url) return { purl: generic() };
  if (kind !== "git") {
    const purl = generic({ [kind === "registry" ? "repository_url" : "download_url"]: url });
    return { purl, externalReferences: [{ type: "distribution", url }] };
  }
  const [, host, repository] =
    /^(github(?=\.com)|bitbucket(?=\.org))\.\w+\/(.+)$/.exec(origin?.id ?? "") ?? [];
  const purl =
    host && repository
      ? purlOf(host, repository, resolved, { subpath: path })
      : generic({ vcs_url: `git+${url}${resolved ? `@${resolved}` : ""}${path && `#${path}`}` });
  return { purl, externalReferences: [{ type: "vcs", url }] };
}

export function identifyPackage(ecosystem: string, name: string, version?: string): Identifiers {
  if (name.includes(":")) {
    const url = publicUrl(name);
    return url ? { externalReferences: [{ type: "distribution", url }] } : {};
  }
  const type = PURL_TYPES.get(ecosystem);
  return type ? { purl: purlOf(type, name, version) } : {};
}

/** An SPDX id or expression where the text is one. Other text is only a name. */
export function licenceOf(text: string): object {
  const idOf = (word: string): string | undefined => LICENCE_IDS.get(word.toLowerCase());
  const id = idOf(text.trim().replace(/ licen[cs]e$/i, ""));
  if (id) return { license: { id } };
  const terms = text
    .replace(/[()]/g, "")
    .trim()
    .split(/ (?:AND|OR) /);
  const isBalanced = text.split("(").length === text.split(")").length;
  return isBalanced && terms.every(idOf) ? { expression: text } : { license: { name: text } };
}

/** Without credentials and a query, which may hold a token. Null for a place on this machine. */
export function publicUrl(location: string): string | null {
  const spelled = location.replace(/^git\+/, "").replace(/^[\w.-]+@([\w.-]+):(?!\/)/, "ssh://$1/");
  if (!/^(?:https?|ssh|git):\/\//.test(spelled) || !URL.canParse(spelled)) return null;
  const { protocol, host, pathname } = new URL(spelled);
  return `${protocol}//${host}${pathname.replace(/[^\w/.~@%+=:,-]|%(?![\da-f]{2})/gi, encodeURIComponent)}`;
}

function purlOf(
  type: string,
  path: string,
  version: string | null | undefined,
  { qualifiers, subpath }: { qualifiers?: Record<string, string>; subpath?: string } = {},
): string | undefined {
  const parts = path.split("/");
  const name = parts.pop() ?? "";
  try {
    return new PackageURL(type, parts.join("/"), name, version, qualifiers, subpath).toString();
  } catch {
    // A name that its ecosystem does not allow. The component still has it.
    return undefined;
  }
}
