import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { scratch, skillMd } from "../../../test/support/sandbox.js";
import { serve } from "../../../test/support/web.js";
import { bench, failure } from "./support.js";

test("a range means the version that npm would install", async () => {
  const cwd = scratch({ "package/SKILL.md": skillMd("kit") });
  const tarball = execFileSync("tar", ["czf", "-", "package"], { cwd });
  const shasum = createHash("sha1").update(tarball).digest("hex");
  const { url } = await serve((request, response) => {
    const dist = { tarball: `${url}/kit.tgz`, shasum };
    const versions = ["1.2.0", "1.3.0", "1.4.0", "2.0.0-rc.1"].map((version) => [
      version,
      { version, dist, deprecated: version === "1.4.0" ? "Broken" : undefined },
    ]);
    const tags = { latest: "1.2.0", next: "2.0.0-rc.1", stable: "1.3.0" };
    const packument = { versions: Object.fromEntries(versions), "dist-tags": tags };
    // As Apache does for a name that ends in .gz.
    if (request.url === "/kit.tgz") response.setHeader("content-encoding", "gzip").end(tarball);
    else response.end(JSON.stringify(packument));
  });
  const resolved = async (range: string, npmrc = "") =>
    (await bench({ ".npmrc": `registry=${url}\n${npmrc}` }).load(`npm:kit${range}`)).origin
      .resolved;

  expect(await resolved("@^1")).toBe("1.2.0");
  expect(await resolved("@*")).toBe("1.2.0");
  expect(await resolved("@>1.2.0")).toBe("1.3.0");
  expect(await resolved("@1.4")).toBe("1.4.0");
  expect(await resolved("@next")).toBe("2.0.0-rc.1");
  expect(await resolved("", "tag=stable")).toBe("1.3.0");
  await expect(resolved("@^2")).rejects.toMatchObject(failure("version-missing"));
});
