// What a skill needs of the machine: what its header declares, and what reading its files tells.
import type { SkillTree } from "@skillberth/bundle";
import type { PreparedExport } from "@skillberth/export";
import {
  decodeText,
  type Header,
  isBinary,
  isMarkdown,
  isRecord,
  parseJsonCollection,
  toList,
} from "@skillberth/schema";
import { vetTree } from "@skillberth/vet";

export interface Requirement {
  kind: "program" | "pypi" | "npm" | "variable";
  name: string;
  /** The header says so. Otherwise it was read from the files, where it may be only an example. */
  declared: boolean;
}

/** The keys under which headers in the wild list them. */
const DECLARING = {
  program: ["bins", "commands", "programs"],
  variable: ["env", "env_vars"],
} as const;
const CREDENTIAL = /(?:^|_)(?:API_?KEY|KEY|TOKEN|SECRET|PASSWORD|CREDENTIALS)$/;
/** Reading so fails when the variable is not set. */
const INSISTING = /environ\[\s*["'](\w+)["']\s*\](?!\s*=[^=])|\$\{(\w+):?\?/g;
/** The shell or the agent sets these for the script. */
const SUPPLIED = /^(?:CLAUDE_\w+|HOME|PATH|PWD|USER|\d+)$/;

export async function requirementsOf({
  header,
  manifest,
  tree,
}: PreparedExport): Promise<Requirement[]> {
  const { programs = [], pypi = [], npm = [] } = manifest.requirements ?? {};
  const read = { program: programs, pypi, npm, variable: await variablesIn(tree) };
  const inferred = Object.entries(read).flatMap(([kind, names]) =>
    names.map((name) => ({ kind: kind as Requirement["kind"], name, declared: false })),
  );
  const all = [...inferred, ...declaredIn(header)];
  return [...new Map(all.map((one) => [`${one.kind} ${one.name}`, one])).values()];
}

function declaredIn({ raw }: Header): Requirement[] {
  const metadata = recordOf(raw.metadata);
  // OpenClaw keeps its settings below a key of its own.
  const holders = [raw, metadata, ...Object.values(metadata).map(recordOf)];
  const lists = holders.flatMap(({ requires, prerequisites }) =>
    [requires, prerequisites].map(recordOf),
  );
  const listed = (["program", "variable"] as const).flatMap((kind) =>
    lists
      .flatMap((list) => DECLARING[kind].flatMap((key) => toList(list[key])))
      .map((name) => ({ kind, name })),
  );
  const hermes = [raw.required_environment_variables ?? []]
    .flat()
    .flatMap((item) => (isRecord(item) ? (item.optional ? [] : item.name) : item))
    .map((name) => ({ kind: "variable" as const, name: String(name) }));
  return [...listed, ...hermes]
    .filter(({ name }) => /^[\w.+-]+$/.test(name))
    .map((one) => ({ ...one, declared: true }));
}

function recordOf(value: unknown): Record<string, unknown> {
  const parsed = typeof value === "string" ? parseJsonCollection(value) : value;
  return isRecord(parsed) ? parsed : {};
}

/** Most variables are options. A credential is not, nor is one that the code insists on. */
async function variablesIn(tree: SkillTree): Promise<string[]> {
  // Reference documents are full of examples.
  const isActive = (path: string): boolean => !isMarkdown(path) || /^skill\.md$/i.test(path);
  const texts = tree.files
    .filter(({ path }) => isActive(path))
    .filter(({ bytes }) => ["environ", "env", "$"].some((word) => bytes.includes(word)))
    .flatMap(({ bytes }) => (isBinary(bytes) ? [] : decodeText(bytes).text));
  const insisted = new Set(
    texts.flatMap((text) => [...text.matchAll(INSISTING)].map((match) => match[1] ?? match[2])),
  );
  // Vetting, which knows what is read before it is set, is too slow to ask without a reason.
  if (
    insisted.size === 0 &&
    !texts.some((text) => /KEY|TOKEN|SECRET|PASSWORD|CREDENTIALS/.test(text))
  )
    return [];
  return (await vetTree(tree)).capabilities
    .filter(({ kind, value }) => kind === "env" && /^\w+$/.test(value) && !SUPPLIED.test(value))
    .map(({ value }) => value)
    .filter((name) => texts.some((text) => text.includes(name)))
    .filter((name) => CREDENTIAL.test(name) || insisted.has(name));
}
