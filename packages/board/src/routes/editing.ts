import { createFile, createTree, validateTree } from "@skillberth/bundle";
import { findOwnSkill, folderNameOf } from "@skillberth/discover";
import type { Skill } from "@skillberth/library";
import { advise, next, PROFILES, SKILL_TYPES, SkillberthError } from "@skillberth/schema";
import { diffText, mergeText } from "@skillberth/versions";
import { scopeFor } from "@skillberth/workspace";
import { type Context, Hono } from "hono";
import { Input } from "../http/input.js";
import type { LiveLibrary } from "../live/live.js";
import { Rows } from "../live/rows.js";
import type { Diagnostic, Saved } from "../wire.js";
import { withBoardRemedies } from "../wording.js";
import { scopeIn } from "./acting.js";
import { bytesLike, editorText, inspect } from "./files.js";
import { download, skillIn } from "./skill.js";

/** An export's warnings travel in a header, beside its bytes. */
const [WARNINGS_TOLD, WARNING_LENGTH] = [10, 400];

export function editingRoutes(live: LiveLibrary): Hono {
  return new Hono()
    .post("/skills/:id/validate", async (c) =>
      c.json(await validate(live, await skillIn(live, c), await Input.of(c))),
    )
    .put("/skills/:id/file", async (c) => {
      const [skill, input] = [await skillIn(live, c), await Input.of(c)];
      return c.json(await live.write(() => save(live, skill, input)));
    })
    .post("/skills/:id/export", async (c) => exportBundle(live, await skillIn(live, c), c))
    .post("/create", async (c) => c.json(await create(live, await Input.of(c))));
}

async function validate(live: LiveLibrary, skill: Skill, input: Input): Promise<Diagnostic[]> {
  const { files } = (await inspect(live, skill)).tree;
  const path = input.text("path");
  const before = files.find((file) => file.path === path);
  const edited = createFile(path, bytesLike(before?.bytes, input.text("text")));
  const tree = createTree([...files.filter((file) => file !== before), edited]);
  const profile = input.optionalChoice("profile", PROFILES);
  return withBoardRemedies(validateTree(tree, folderNameOf(skill), profile).diagnostics);
}

async function save(live: LiveLibrary, skill: Skill, input: Input): Promise<Saved> {
  const [file, text, base] = [input.text("path"), input.text("text"), input.text("base")];
  const address = addressOf(live, skill);
  const before = (await inspect(live, skill)).tree.files.find(({ path }) => path === file);
  const content = bytesLike(before?.bytes, text);
  const seen = input.optionalText("seen") ?? null;
  const result = await live.library.save({ ...address, file, content, seen });
  if (result.status !== "conflict") return { status: "saved", hash: result.hash };

  const theirs = result.content === null ? null : editorText(Buffer.from(result.content));
  return {
    status: "conflict",
    hash: result.hash,
    text: theirs,
    hunks: diffText(theirs ?? "", text),
    merge: mergeText({ base, local: text, incoming: theirs ?? base }),
  };
}

/** The library writes by name, and that name must mean the very skill that is on the screen. */
export function addressOf(
  { workspace }: LiveLibrary,
  skill: Skill,
): { name: string; global: boolean } {
  const global = skill.scope === "user";
  const name = [skill.name, folderNameOf(skill)].find(
    (one) => findOwnSkill(workspace, one, [scopeFor(workspace, global)])?.entry === skill.entry,
  );
  if (name !== undefined && skill.distribution === "own") return { name, global };
  throw new SkillberthError({
    kind: "refused",
    code: "not-own-skill",
    message: `${skill.name} is not changed here: it came from outside, or another own skill has its name.`,
    hint: advise`${next("rewrite", { subject: skill.dir })} starts your own skill from another's.`,
  });
}

async function create(live: LiveLibrary, input: Input): Promise<{ id: string }> {
  const { createSkill } = await import("@skillberth/scaffold");
  const request = {
    name: input.text("name"),
    type: input.choice("type", SKILL_TYPES),
    description: input.optionalText("description"),
    template: input.optionalText("template") || undefined,
    portable: input.flag("portable"),
    scope: scopeIn(live, input),
  };
  const { name, type, path } = await live.write(() => createSkill(live.workspace, request));
  await live.options.onEvents?.([{ name: "after_skill_create", payload: { name, type, path } }]);
  const rows = await Rows.of(live);
  const skill = rows.catalogue.skills.find(({ dir, entry }) => dir === path || entry === path);
  return { id: skill ? rows.idOf(skill) : name };
}

async function exportBundle(live: LiveLibrary, skill: Skill, c: Context): Promise<Response> {
  const { bundleFileName, exportOptionsFor, packBundle, prepareExport } = await import(
    "@skillberth/export"
  );
  const { refusal } = await inspect(live, skill);
  if (refusal?.code === "blacklisted") throw refusal;
  const path = skill.flat ? skill.entry : skill.dir;
  // Only what was written here may gather files from around it.
  const root = skill.distribution === "own" ? {} : { root: skill.dir };
  const prepared = await prepareExport(path, {
    ...exportOptionsFor(live.workspace, path),
    ...root,
  });
  const { name, version, digest } = prepared.manifest;
  const [file, bytes] = [bundleFileName({ name, version }), await packBundle(prepared)];
  await live.options.onEvents?.([
    {
      name: "after_export",
      payload: { name, version, path, target: "bundle", file: null, digest },
    },
  ]);
  const notes = prepared.diagnostics.filter(({ severity }) => severity !== "info");
  const told = notes.slice(0, WARNINGS_TOLD).map(({ message }) => message.slice(0, WARNING_LENGTH));
  const untold =
    notes.length > told.length ? [`There are ${notes.length - told.length} more.`] : [];
  c.header("Skillberth-Warnings", encodeURIComponent(JSON.stringify([...told, ...untold])));
  return download(c, bytes, file);
}
