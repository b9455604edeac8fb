import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createFile, createTree } from "@skillberth/bundle";
import {
  decide,
  loadPolicy,
  type PolicyOptions,
  type ReviewRequest,
  recordReview,
  type Subject,
} from "@skillberth/trust";
import type { Finding, VetReport } from "@skillberth/vet";
import { type Origin, openWorkspace, scopeFor } from "@skillberth/workspace";
import { REPOSITORY, sandbox, skillMd, write } from "../../../test/support/sandbox.js";

export const NOW = new Date("2030-06-15T12:00:00Z");
export const KEY = `ed25519:${"A".repeat(43)}`;
/** The three files as release 0.1 wrote them. */
export const RELEASED = join(REPOSITORY, "test/samples/policy-0.1");

type Files = Record<string, object | string | Buffer>;

export function treeOf(files: Record<string, string>) {
  return createTree(Object.entries(files).map(([path, text]) => createFile(path, text)));
}

export function gitOrigin(id: string, more: Partial<Origin> = {}): Origin {
  return { kind: "git", id, location: `https://${id}`, path: "", reachable: true, ...more };
}

export function subject(more: Partial<Subject> = {}, found: Partial<VetReport> = {}): Subject {
  const name = more.name ?? "demo";
  const tree = more.tree ?? treeOf({ "SKILL.md": skillMd(name), "run.sh": "echo demo\n" });
  const verdict = found.findings?.some(({ severity }) => severity === "block") ? "block" : "pass";
  const empty = { capabilities: [], findings: [], coverage: [] };
  const report: VetReport = { digest: tree.digest, verdict, ...empty, ...found };
  const origin = gitOrigin("github.com/acme/skills");
  return { name, version: "1.2.0", tree, origin, signer: null, own: null, report, ...more };
}

export function blocking(rule: string, fingerprint: string): Finding {
  return {
    rule,
    fingerprint,
    severity: "block",
    file: "run.sh",
    line: 1,
    message: "",
    excerpt: "",
  };
}

export function reviewsFile(skill: Subject, more: object = {}) {
  const { name, version, tree } = skill;
  const facts = { reviewer: "reviewer", reason: "read", date: "2030-01-01", capabilities: [] };
  return { formatVersion: 1, reviews: [{ name, version, digest: tree.digest, ...facts, ...more }] };
}

/** A project and a home with these policy files. `org` lies at ../org from the project. */
export function policies(layers: { project?: Files; user?: Files; org?: Files } = {}) {
  const box = sandbox();
  const folders = {
    project: join(box.project, ".skillberth"),
    user: join(box.home, ".skillberth"),
    org: join(box.root, "org"),
  };
  const put = (layer: keyof typeof folders, files: Files = {}) => {
    for (const [name, content] of Object.entries(files)) {
      const raw = typeof content === "string" || Buffer.isBuffer(content);
      write(folders[layer], { [`${name}.json`]: raw ? content : JSON.stringify(content) });
    }
  };
  for (const layer of ["project", "user", "org"] as const) put(layer, layers[layer]);

  const workspace = openWorkspace({ ...box.surroundings, now: () => NOW });
  const scope = scopeFor(workspace);
  const load = (global = false, options?: PolicyOptions) =>
    loadPolicy(workspace, scopeFor(workspace, global), options);
  const judge = async (skill: Subject, global = false) => decide(await load(global), skill, NOW);
  const approve = async (skill: Subject, request: Partial<ReviewRequest> = {}) =>
    recordReview(await load(), skill, { reason: "Read it", ...request }, { workspace, scope });
  /** The project's review files, by path. */
  const records = () => {
    const folder = join(folders.project, "reviews");
    const paths = readdirSync(folder).map((name) => join(folder, name));
    return new Map(paths.map((path) => [path, JSON.parse(readFileSync(path, "utf8"))]));
  };
  return { ...box, folders, workspace, scope, put, load, judge, approve, records };
}

/** Made-up prose: the same seed gives the same words, and two seeds share no phrase. */
export function prose(seed: number, words: number) {
  let state = seed * 7919 + 1;
  return Array.from({ length: words }, (_, index) => {
    state = (state * 48271) % 2147483647;
    return `${(state % 50_000).toString(36)}${index % 12 === 11 ? ".\n" : " "}`;
  }).join("");
}
