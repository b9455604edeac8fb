import { execFileSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { generateSigningKey } from "@skillberth/bundle";
import { expect, test } from "vitest";
import { needed } from "../../../test/support/programs.js";
import { REPOSITORY, scratch, skillMd, write } from "../../../test/support/sandbox.js";
import { packBundle, verifyBundle } from "../src/index.js";
import { exported } from "./support.js";

const { privateKey, publicKey } = generateSigningKey();

/** Unpacks a signed bundle, lets `change` alter it, and zips it again inside a wrapper folder. */
async function repacked(change: (folder: string) => unknown) {
  const skill = await exported({
    "skills/demo/SKILL.md": skillMd("demo"),
    "skills/demo/a.txt": "a",
  });
  const cwd = scratch({ "in.zip": await packBundle(skill, { privateKey }) });
  execFileSync(needed("unzip"), ["-q", "in.zip", "-d", "demo"], { cwd });
  change(join(cwd, "demo"));
  execFileSync(needed("zip"), ["-qr", "out.zip", "demo"], { cwd });
  return join(cwd, "out.zip");
}

test("a bundle that was only zipped again is intact", async () => {
  const file = await repacked((folder) => write(folder, { "skill/.DS_Store": "" }));
  expect(await verifyBundle(file)).toMatchObject({
    signer: publicKey,
    ignored: ["skill/.DS_Store"],
  });
});

test.each([
  ["skill/a.txt", "a.txt was changed"],
  ["skill/b.txt", "b.txt is not listed"],
  ["skill/node_modules/x/index.js", "skill/node_modules is not listed"],
  ["skill/__pycache__/a.pyc", "skill/__pycache__ is not listed"],
  ["install.sh", "install.sh is not listed"],
  ["other/SKILL.md", "other is not listed"],
  ["README.md", "README.md was changed"],
  ["manifest.json", "cannot be read"],
])("writing %s damages it", async (path, message) => {
  const file = await repacked((folder) => write(folder, { [path]: "b" }));
  await expect(verifyBundle(file)).rejects.toMatchObject({
    kind: "unsafe",
    message: expect.stringContaining(message),
  });
});

test.each(["skill/a.txt", "skill/SKILL.md", "skill", "README.md", "manifest.json"])(
  "removing %s damages it",
  async (path) => {
    const file = await repacked((folder) => rmSync(join(folder, path), { recursive: true }));
    await expect(verifyBundle(file)).rejects.toMatchObject({ kind: "unsafe" });
  },
);

test("the signature covers what the digest does not", async () => {
  const file = await repacked((folder) => {
    const manifest = readFileSync(join(folder, "manifest.json"), "utf8");
    write(folder, {
      "manifest.json": manifest.replace('"executable": false', '"executable": true'),
    });
  });
  await expect(verifyBundle(file)).rejects.toMatchObject({ code: "signature-invalid" });
});

test("a signed bundle of format version 1 still verifies", async () => {
  expect(await verifyBundle(join(REPOSITORY, "test/samples/bundle.zip"))).toMatchObject({
    name: "changelog-writer",
    signer: "ed25519:eNsqsKVN5L9XF3tTMyft_fZNIzARIYmEh-K0pJnFCvU",
    tree: { digest: "sha256:98ce8440fe4547dd85cb7f79a68c7aea1a90c15c508b8e721257e11f858052ac" },
    manifest: { gathered: [{ path: "tools/commits.mjs", version: "1.0.0" }] },
  });
});
