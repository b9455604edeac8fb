import { bundleFiles, writeZip } from "@skillberth/bundle";
import type { PreparedExport } from "../prepare.js";
import { renderReadme, safeFolderName } from "../readme.js";
import type { Target } from "./target.js";

/** The bundle's ZIP. With a PEM `privateKey` it is signed. */
export function packBundle(
  { manifest, tree }: Pick<PreparedExport, "manifest" | "tree">,
  { privateKey }: { privateKey?: string } = {},
): Promise<Buffer> {
  return writeZip(bundleFiles({ manifest, readme: renderReadme(manifest), tree, privateKey }));
}

/** `<name>-<version>.zip`, or `<name>.zip` for a skill that has no version. */
export function bundleFileName({
  name,
  version,
}: {
  name: string;
  version: string | null;
}): string {
  const suffix = version === null ? "" : `-${version.replace(/[^\w.+-]+/g, "-").slice(0, 64)}`;
  return `${safeFolderName(name)}${suffix}.zip`;
}

export const bundleTarget: Target = {
  fileName: ({ manifest }) => bundleFileName(manifest),
  render: async (skill, path, settings) => ({
    artifacts: [{ path, content: await packBundle(skill, settings) }],
    tree: skill.tree,
  }),
};
