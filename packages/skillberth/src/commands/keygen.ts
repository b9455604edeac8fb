import { createSigningKey, defaultKeyFile, loadSigningKey } from "@skillberth/export";
import { contains } from "@skillberth/workspace";
import type { Context, Outcome } from "../cli/command.js";

export function run(
  { output, show }: { output?: string; show?: boolean },
  context: Context,
): Outcome {
  const { workspace, dryRun } = context;
  const chosen = output === undefined ? undefined : context.resolve(output);
  if (show) {
    const { publicKey } = loadSigningKey(workspace, chosen);
    return { data: { publicKey }, text: publicKey };
  }

  const file = chosen ?? defaultKeyFile(workspace);
  const { publicKey } = createSigningKey(file, { dryRun });
  if (dryRun)
    return {
      data: { file, publicKey: null },
      text: `Would write a private key to ${context.display(file)}`,
    };
  if (chosen && workspace.project && contains(workspace.project.root, file)) {
    context.warn("The private key lies in your project. Keep it out of version control.");
  }
  const text = [
    `Wrote a private key to ${context.display(file)}`,
    `Public key: ${publicKey}`,
    "Those who install your skills add it to .skillberth/sources.json:",
    `  { "keys": [{ "key": "${publicKey}", "class": "trusted" }] }`,
  ];
  return { data: { file, publicKey }, text };
}
