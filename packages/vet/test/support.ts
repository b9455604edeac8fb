import { createFile, createTree } from "@skillberth/bundle";
import { type VetOptions, vetTree } from "@skillberth/vet";
import { skillMd } from "../../../test/support/sandbox.js";

export function treeOf(files: Record<string, string | Buffer>) {
  const all = { "SKILL.md": skillMd("demo"), ...files };
  return createTree(Object.entries(all).map(([path, content]) => createFile(path, content)));
}

export const vet = (files: Record<string, string | Buffer>, options?: VetOptions) =>
  vetTree(treeOf(files), options);
export const withBody = (body: string) => ({ "SKILL.md": skillMd("demo", { body }) });
export const fenced = (info: string, code: string) => `\`\`\`${info}\n${code}\n\`\`\`\n`;

/** Such as "block wide-delete". */
export async function findingsOf(files: Record<string, string | Buffer>) {
  return (await vet(files)).findings.map(({ severity, rule }) => `${severity} ${rule}`);
}

/** Such as "host example.com SKILL.md:5". */
export async function capabilitiesOf(files: Record<string, string | Buffer>) {
  return (await vet(files)).capabilities.map(
    ({ kind, value, file, line }) => `${kind} ${value} ${file}:${line}`,
  );
}
