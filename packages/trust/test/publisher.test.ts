import { readFileSync } from "node:fs";
import { join } from "node:path";
import { addTrust, classify, decide, removeTrust } from "@skillberth/trust";
import { vetTree } from "@skillberth/vet";
import { describe, expect, it } from "vitest";
import { certify, publisher, signed } from "../../../test/support/publisher.js";
import { skillMd, write } from "../../../test/support/sandbox.js";
import { policies, reviewsFile, subject, treeOf } from "./support.js";

const FILES = { "SKILL.md": skillMd("demo"), "scripts/run.sh": "echo demo\n", "café.md": "Menu\n" };
const inDays = (days: number) => new Date(Date.now() + days * 86_400_000);

let made: ReturnType<typeof publisher>;
const example = () => {
  made ??= publisher();
  return made;
};

const skillOf = (files) => subject({ tree: treeOf(files), origin: null });

/** By default the policy lists the example's root, and requires a signature. */
async function judged(files, { now = inDays(1), sources = {}, ...more } = {}) {
  const listed = { keys: [{ key: example().root.id }], requireSignature: true, ...sources };
  const policy = await policies({ project: { sources: listed, ...more } }).load();
  const skill = skillOf(files);
  const decision = decide(policy, skill, now);
  expect(classify(policy, skill, now)).toBe(decision.class);
  return decision;
}

async function flagged(files) {
  const { findings } = await vetTree(treeOf(files));
  return findings.map(({ severity, rule, file }) => `${severity} ${rule} ${file}`);
}

function withBundle(files, edit) {
  const bundle = JSON.parse(files["skill.oms.sig"]);
  edit(bundle);
  return { ...files, "skill.oms.sig": JSON.stringify(bundle) };
}

describe("a signature under a listed root", () => {
  it("gives trust, and meets requireSignature", async () => {
    const files = signed(FILES, example().chain);
    expect(await judged(files)).toMatchObject({
      allowed: true,
      class: "trusted",
      basis: "key",
      reason: expect.stringContaining(
        'by "Example Signer" under the trusted certificate "Example Root"',
      ),
      signature: { status: "verified", certificates: example().chain.map(({ id }) => ({ id })) },
    });
    expect(await flagged(files)).toEqual([]);
  });

  it("holds on each curve, in any order of issuers, and however the bundle was saved", async () => {
    const { root, intermediate } = example();
    for (const bits of [384, 521]) {
      const signer = certify("Other", { issuer: intermediate, bits, purpose: "codeSigning" });
      const files = signed(FILES, [signer, root, intermediate]);
      files["skill.oms.sig"] = `\uFEFF${files["skill.oms.sig"].replaceAll("\n", "\r\n")}`;
      expect((await judged(files)).signature?.status).toBe("verified");
    }
  });

  it("is not troubled by git's settings, or by litter that was signed", async () => {
    const { ".DS_Store": _, ...files } = signed({ ...FILES, ".DS_Store": "x" }, example().chain);
    expect((await judged({ ...files, ".gitignore": "*.tmp\n" })).class).toBe("trusted");
  });

  it("counts only while the certificates are in date", async () => {
    const files = signed(FILES, example().chain);
    for (const [days, words] of [
      [31, "expired on"],
      [-1, "is not valid before"],
    ] as const) {
      const { code, signature } = await judged(files, { now: inDays(days) });
      expect([code, signature?.status]).toEqual(["signature-required", "out-of-date"]);
      expect(signature?.message).toContain(`"Example Signer" ${words}`);
    }
  });

  it("gives nothing where the organisation fixes the keys", async () => {
    const project = { sources: { extends: "../org", keys: [{ key: example().root.id }] } };
    const policy = await policies({ project, org: { sources: { fixed: ["keys"] } } }).load();
    const decision = decide(policy, skillOf(signed(FILES, example().chain)), inDays(1));
    expect(decision.class).toBe("untrusted");
    expect(decision.reason).toContain("the organisation policy fixes the keys");
  });

  it("falls to a ban on any certificate or key of its chain, edited or not", async () => {
    const files = signed(FILES, example().chain);
    const { certificates } = (await judged(files)).signature;
    for (const key of [certificates[0].keyId, certificates[1].id, certificates[2].id]) {
      const blacklist = { entries: [{ key }] };
      expect((await judged({ ...files, "a.md": "" }, { blacklist })).code).toBe("blacklisted");
    }
  });
});

describe("files that differ from the signature", () => {
  it("are each named, and end its trust", async () => {
    const { "café.md": _, ...files } = signed(FILES, example().chain);
    files["SKILL.md"] += "More\n";
    files["scripts/run.sh"] = "echo demo\r\n";
    files["scripts/.github/new.sh"] = "echo new\n";
    expect(await judged(files)).toMatchObject({
      code: "signature-required",
      class: "untrusted",
      signature: {
        message:
          "it no longer matches its signature: SKILL.md changed, café.md is missing, scripts/.github/new.sh was added, scripts/run.sh has other line endings",
      },
    });
    expect(await flagged(files)).toEqual(
      ["SKILL.md", "café.md", "scripts/.github/new.sh", "scripts/run.sh"].map(
        (file) => `review signature-mismatch ${file}`,
      ),
    );
  });

  it("are found in a skill inside another, whose signature gives the outer one nothing", async () => {
    const inner = { ...signed(FILES, example().chain), "scripts/run.sh": "echo other\n" };
    const moved = Object.entries(inner).map(([path, text]) => [`skills/a/${path}`, text]);
    const files = { "SKILL.md": skillMd("demo"), ...Object.fromEntries(moved) };
    expect(await flagged(files)).toEqual(["review signature-mismatch skills/a/scripts/run.sh"]);
    expect((await judged(files)).signature).toBeNull();
  });

  it.each([".github/run.sh", "vendor/lib/run.sh", ".gitignore"])(
    "need a review in %s, which the signature leaves out",
    async (path) => {
      const ignoring = ({ predicate }) => {
        predicate.serialization.ignore_paths = ["vendor/lib"];
      };
      const files = { ...signed(FILES, example().chain, ignoring), [path]: "#!/bin/sh\necho\n" };
      expect(await flagged(files)).toEqual([`review signature-gap ${path}`]);
      const refused = { code: "signature-required", approvable: true };
      const unrequired = { sources: { requireSignature: false } };
      expect(await judged(files)).toMatchObject(refused);
      expect(await judged(files, unrequired)).toMatchObject({
        code: "untrusted",
        approvable: true,
      });

      const sources = {
        keys: [{ key: example().root.id }],
        requireSignature: true,
        sources: ["acme/skills"],
      };
      const policy = await policies({ project: { sources } }).load();
      const fromListed = decide(policy, subject({ tree: treeOf(files) }), inDays(1));
      expect(fromListed).toMatchObject({ ...refused, class: "trusted" });
      expect((await judged(files, { reviews: reviewsFile(skillOf(files)) })).allowed).toBe(true);
    },
  );
});

describe("a signature that proves nothing", () => {
  it("is a stranger's, whatever its certificates are called", async () => {
    const impostor = publisher("Example");
    for (const chain of [impostor.chain, [...impostor.chain, example().root], []]) {
      const { code, signature } = await judged(signed(FILES, chain));
      expect(code).toBe("signature-required");
      expect(signature?.status).toBe(chain.length > 0 ? "unknown-signer" : "unchecked");
    }
  });

  const good = () => signed(FILES, example().chain);
  const stating = (edit) => signed(FILES, example().chain, edit);
  const issuedBy = (issuer, purpose = "") => certify("Example Signer", { issuer, purpose });
  // biome-ignore format: one case to a line
  const DAMAGED = {
    "it is not JSON": () => ({ ...good(), "skill.oms.sig": good()["skill.oms.sig"].slice(0, 900) }),
    "the top level must be object": () => ({ ...good(), "skill.oms.sig": "null" }),
    "signatures": () => withBundle(good(), ({ dsseEnvelope }) => dsseEnvelope.signatures.pop()),
    "certificates is damaged": () => signed(FILES, [{ ...example().signer, der: Buffer.from("x") }]),
    "not the one that its certificate signed": () => withBundle(signed({ ...FILES, "a.sh": "" }, example().chain), ({ dsseEnvelope }) => {
      dsseEnvelope.signatures = JSON.parse(good()["skill.oms.sig"]).dsseEnvelope.signatures;
    }),
    "do not form a chain": () => signed(FILES, [issuedBy(certify("Example Root")), example().root]),
    "not form a chain": () => signed(FILES, [issuedBy(example().signer), ...example().chain]),
    "not for signing code": () => signed(FILES, [issuedBy(example().root, "serverAuth"), example().root]),
    "predicateType": () => stating((statement) => Object.assign(statement, { predicateType: "https://example.com/other" })),
    'method" must be "files"': () => stating(({ predicate }) => Object.assign(predicate.serialization, { method: "shards" })),
    "a path twice": () => stating(({ predicate: { resources } }) => resources.push(resources[0])),
    "leaves the skill": () => stating(({ predicate: { resources } }) => resources.push({ ...resources[0], name: "../a" })),
  };
  it.each(Object.entries(DAMAGED))("is damaged, and says: %s", async (cause, make) => {
    const files = make();
    expect(await judged(files)).toMatchObject({
      code: "signature-required",
      signature: { status: "damaged", message: expect.stringContaining(cause) },
    });
    expect(await flagged(files)).toContain("review signature-damaged skill.oms.sig");
  });
});

describe("listing a root", () => {
  it("takes its file in any form, which also serves a bundle that stops short of it", async () => {
    const { root, signer, intermediate } = example();
    const { workspace, scope, project, load, put } = policies();
    const windows = Buffer.from(`\uFEFF${root.pem.replaceAll("\n", "\r\n")}`, "utf16le");
    write(project, { "root.pem": root.pem, "root.cer": root.der, "ROOT.CRT": windows });
    const printed = `x509:${root.id.slice(5).toUpperCase().match(/../g).join(":")}`;
    const changes = [];
    for (const text of ["root.pem", "./root.cer", "ROOT.CRT", root.pem, printed]) {
      changes.push(await addTrust(workspace, scope, text, { class: "gold" }));
    }
    expect(changes.map(({ changed }) => changed)).toEqual([true, false, false, false, false]);
    expect(JSON.parse(readFileSync(changes[0].file, "utf8")).keys).toEqual([
      {
        key: root.id,
        class: "gold",
        name: "Example Root",
        certificate: root.der.toString("base64"),
      },
    ]);

    const skill = skillOf(signed(FILES, [signer, intermediate]));
    expect(classify(await load(), skill, inDays(1))).toBe("gold");
    put("user", { blacklist: { entries: [{ key: root.id }] } });
    expect(classify(await load(), skill, inDays(1))).toBe("blacklisted");
    put("user", { blacklist: {} });
    await removeTrust(workspace, scope, join(project, "root.pem"));
    expect(classify(await load(), skill, inDays(1))).toBe("untrusted");
  });

  it("refuses what is not one certificate", async () => {
    const { root, signer } = example();
    const { workspace, scope, project, load, put } = policies();
    write(project, { "two.pem": root.pem + signer.pem, "key.pem": root.key });
    const causes = { "two.pem": "holds 2", "key.pem": "not a certificate", "no.pem": "not a file" };
    for (const [file, cause] of Object.entries(causes)) {
      await expect(addTrust(workspace, scope, file)).rejects.toThrow(cause);
    }
    const swapped = { key: root.id, certificate: signer.der.toString("base64") };
    put("project", { sources: { keys: [swapped] } });
    await expect(load()).rejects.toThrow("not the one that its key names");
  });
});
