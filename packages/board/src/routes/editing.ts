import { createFile, createTree, validateTree } from "@skillberth/bundle";
import { folderNameOf } from "@skillberth/discover";
import type { Skill } from "@skillberth/library";
import { PROFILES, SKILL_TYPES } from "@skillberth/schema";
import { diffText, mergeText } from "@skillberth/versions";
import { Hono } from "hono";
import { Input } from "../http/input.js";
import type { LiveLibrary } from "../live/live.js";
import { Rows } from "../live/rows.js";
import { displayPath } from "../steps/paths.js";
import { diagnosticsOf } from "../steps/wording.js";
import { type Diagnostic, type Done, type Saved, skillPath } from "../wire.js";
import { answering, scopeIn } from "./acting.js";
import { bytesLike, editorText, inspect } from "./files.js";
import { addressOf, skillIn } from "./named.js";

/** Starts the name of each field that is an input of a template. */
const INPUT = "input-";

export function editingRoutes(live: LiveLibrary): Hono {
  return new Hono()
    .post("/skills/:id/validate", async (c) =>
      c.json(await validate(live, await skillIn(live, c), await Input.of(c))),
    )
    .put("/skills/:id/file", async (c) => {
      const [skill, input] = [await skillIn(live, c), await Input.of(c)];
      return c.json(await live.write(() => save(live, skill, input)));
    })
    .post("/create", answering(live, create));
}

async function validate(live: LiveLibrary, skill: Skill, input: Input): Promise<Diagnostic[]> {
  const { files } = (await inspect(live, skill)).tree;
  const path = input.text("path");
  const before = files.find((file) => file.path === path);
  const edited = createFile(path, bytesLike(before?.bytes, input.text("text")));
  const tree = createTree([...files.filter((file) => file !== before), edited]);
  const profile = input.optionalChoice("profile", PROFILES);
  return diagnosticsOf(
    validateTree(tree, folderNameOf(skill), profile).diagnostics,
    (await Rows.of(live)).idOf(skill),
  );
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

async function create(live: LiveLibrary, input: Input): Promise<Done> {
  const { createSkill } = await import("@skillberth/scaffold");
  const inputs = Object.keys(input.fields).filter((key) => key.startsWith(INPUT));
  const request = {
    name: input.text("name"),
    type: input.choice("type", [...SKILL_TYPES, "tool"]),
    description: input.optionalText("description"),
    template: input.optionalText("template") || undefined,
    inputs: Object.fromEntries(inputs.map((key) => [key.slice(INPUT.length), input.text(key)])),
    portable: input.flag("portable"),
    scope: scopeIn(live, input),
  };
  const { name, type, path } = await live.write(() => createSkill(live.workspace, request));
  await live.options.onEvents?.([{ name: "after_skill_create", payload: { name, type, path } }]);
  const rows = new Rows(live, await live.current());
  const skill = rows.catalogue.skills.find(({ dir, entry }) => dir === path || entry === path);
  if (skill) return { message: "", warnings: [], href: skillPath(rows.idOf(skill), "files") };
  return { message: `Made ${displayPath(live.workspace, path)}.`, warnings: [] };
}
