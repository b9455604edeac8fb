import fs from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { buffer } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { createFile, findSkills, openArchive, writeFiles, writeZip } from "@skillberth/bundle";
import { listOwnSkills } from "@skillberth/discover";
import { applyPlan, lockPath, planInstall, planRestore } from "@skillberth/install";
import { publishSkills, resolveSource, searchRegistry } from "@skillberth/registry";
import { fixHeader, migrateHeader, PROFILES, validateSkill } from "@skillberth/schema";
import { loadConfig, openWorkspace } from "@skillberth/workspace";
import tar from "tar-stream";
import { codeTargets } from "./code.mjs";
import { documentTargets, sourceOf } from "./documents.mjs";
import { mutateBytes, mutateJson, mutateText, pick } from "./mutate.mjs";
import { signatureTargets } from "./signatures.mjs";

export { SkillberthError } from "@skillberth/schema";
export { rarity } from "./mutate.mjs";

const HEADER = `---
name: demo # a comment
description: >
  Does one thing,
  and does it well.
version: 1.2.0
type: skill
tags: [a, b]
dependencies:
  tools: []
metadata:
  owner: "Platform team"
---
See [the script](bin/run.sh).
`;
const FILES = [
  createFile("demo/SKILL.md", HEADER),
  createFile("demo/bin/run.sh", "echo hello\n", true),
];
/** Deep enough that a path which climbs out still lands where it is noticed. */
const BURIED = "a/b/c/d/e/f/g/h";
const INDEX = ".well-known/agent-skills/index.json";

/** Makes one sound specimen of each format, and a function that reads a mutation of it. */
export async function openTargets({ scratch, keys, samples }) {
  const root = join(scratch, BURIED);
  const [project, home, registry, target] = ["project", "home", "registry", "target"].map((name) =>
    join(root, name),
  );
  for (const folder of [join(project, ".skillberth"), home])
    fs.mkdirSync(folder, { recursive: true });
  writeFiles(FILES, join(project, "skills"));

  let served;
  const server = createServer(({ url }, response) =>
    response.writeHead(served[url] ? 200 : 404).end(served[url]),
  );
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const site = `http://127.0.0.1:${server.address().port}`;

  const workspace = openWorkspace({ cwd: project, home, env: {} });
  const scope = workspace.project;
  const options = { workspace, scope, config: loadConfig(workspace), offline: true };
  await publishSkills(listOwnSkills(scope), { ...options, registry });
  await applyPlan(await planInstall("demo", { ...options, agents: ["claude-code"] }));

  const stored = (path) => fs.readFileSync(join(registry, path));
  const plain = "releases/demo/plain/demo-1.2.0.zip";
  const [bundle, index] = [stored("releases/demo/demo-1.2.0.zip"), stored(INDEX)];
  const manifest = (await openArchive(bundle, "bundle")).read("manifest.json");
  const zips = [bundle, await writeZip(FILES)];

  const unpack = async (skills) => {
    for (const skill of skills) {
      fs.rmSync(target, { recursive: true, force: true });
      writeFiles((await skill.load()).tree.files, target);
    }
  };
  const unpackArchive = async (bytes) =>
    unpack(findSkills(await openArchive(bytes, "case")).skills);
  const unpackSource = async (text, more) => {
    const source = await resolveSource(text, { ...options, dryRun: true, ...more });
    await unpack(source.skills).finally(source.close);
  };
  /** Runs `read` while a stored file is mutated. */
  const withMutated = async (random, path, read) => {
    const original = fs.readFileSync(path);
    fs.writeFileSync(path, mutateJson(random, original));
    await read().finally(() => fs.writeFileSync(path, original));
  };

  const targets = {
    zip: (random) => unpackArchive(mutateBytes(random, pick(random, zips))),
    async tar(random) {
      const sound = await tarWith(random);
      const bytes = random(2) === 0 ? sound : mutateBytes(random, sound);
      await unpackArchive(
        pick(random, [
          () => bytes,
          () => gzipSync(bytes),
          () => mutateBytes(random, gzipSync(bytes)),
        ])(),
      );
    },
    header(random) {
      const bytes = mutateBytes(random, Buffer.from(HEADER));
      validateSkill(
        { folderName: "demo", entry: { path: "SKILL.md", bytes }, files: [] },
        pick(random, PROFILES),
      );
      if (random(4) === 0)
        migrateHeader(fixHeader(bytes, "demo"), pick(random, ["standard", "portable", "spec"]));
    },
    manifest(random) {
      const files = [
        createFile("manifest.json", mutateJson(random, manifest)),
        ...FILES.map((file) => ({ ...file, path: file.path.replace("demo", "skill") })),
      ];
      return unpack(findSkills(sourceOf(files)).skills);
    },
    lock: (random) =>
      withMutated(random, lockPath(scope), async () => {
        fs.rmSync(join(project, ".claude"), { recursive: true, force: true });
        const plan = await planRestore({ ...options, frozen: true });
        await applyPlan(plan);
        if (plan.failures.length > 0) throw plan.failures[0].error;
      }),
    registry: (random) =>
      random(4) === 0
        ? withMutated(random, join(registry, "catalog.json"), () =>
            searchRegistry("demo", { ...options, registry }),
          )
        : withMutated(random, join(registry, "releases/demo/releases.json"), () =>
            unpackSource("demo", { registry }),
          ),
    "well-known"(random) {
      let mutated;
      do mutated = mutateJson(random, index);
      while (leavesSite(mutated));
      served = { [`/${INDEX}`]: mutated, [`/${plain}`]: stored(plain) };
      return unpackSource(`well-known+${site}`, { offline: false });
    },
    ...(await codeTargets()),
    ...signatureTargets(keys),
    ...documentTargets(options, samples),
  };

  const expected = new Set([
    project,
    home,
    registry,
    target,
    ...[".skillberth", ".claude", "skills"].map((name) => join(project, name)),
  ]);
  const watched = [project, root];
  for (let folder = root; folder !== scratch; folder = dirname(folder)) {
    expected.add(folder);
    watched.push(dirname(folder));
  }
  for (const path of [join(project, ".claude", "skills"), join(home, ".skillberth")]) {
    expected.add(path);
    watched.push(dirname(path));
  }
  const strayPaths = () =>
    watched
      .filter((folder) => fs.existsSync(folder))
      .flatMap((folder) => fs.readdirSync(folder).map((name) => join(folder, name)))
      .filter((path) => !expected.has(path));
  return { targets, strayPaths, close: () => server.close() };
}

/** An index may point anywhere, but these cases must reach nothing except their own server. */
function leavesSite(index) {
  const text = index
    .toString()
    .replace(/"\$schema": ?"[^"]*"/, "")
    .replace(/\\[nrt]|\\u00[01].|\s/g, "");
  return /[/\\]{2}|(?:https?|wss?|ftp|file):/i.test(text);
}

/** A well-formed tar with odd names and links, which no byte mutation would get past its checksums. */
function tarWith(random) {
  const pack = tar.pack();
  const mtime = new Date(0);
  for (const { path, bytes } of FILES) pack.entry({ name: path, mtime }, bytes);
  const type = pick(random, ["file", "symlink", "link", "directory", "fifo"]);
  pack.entry(
    {
      name: mutateText(random, "demo/bin/other"),
      type,
      linkname: mutateText(random, "../bin") || ".",
      mtime,
    },
    "",
  );
  pack.finalize();
  return buffer(pack);
}
