import { resolve } from "node:path";
import { pathOf } from "@skillberth/library";
import type { Diagnostic } from "@skillberth/schema";
import { type Context, Hono } from "hono";
import { download } from "../http/download.js";
import { Input } from "../http/input.js";
import type { LiveLibrary } from "../live/live.js";
import { inspect } from "./files.js";
import { skillIn } from "./named.js";

/** An export's warnings travel in a header, beside its bytes. */
const [WARNINGS_TOLD, WARNING_LENGTH] = [10, 400];

export function exportRoutes(live: LiveLibrary): Hono {
  return new Hono().post("/skills/:id/export", (c) => exportBundle(live, c));
}

async function exportBundle(live: LiveLibrary, c: Context): Promise<Response> {
  const [skill, input] = [await skillIn(live, c), await Input.of(c)];
  const { bundleFileName, exportOptionsFor, loadSigningKey, packBundle, prepareExport } =
    await import("@skillberth/export");
  const { refusal } = await inspect(live, skill);
  if (refusal?.code === "blacklisted") throw refusal;
  const path = pathOf(skill);
  // Only what was written here may gather files from around it.
  const wider = input.optionalText("root");
  const root =
    skill.distribution === "own" ? wider && resolve(live.workspace.cwd, wider) : skill.dir;
  const keyFile = input.optionalText("key");
  const key = keyFile || input.flag("sign") ? loadSigningKey(live.workspace, keyFile) : undefined;
  const prepared = await prepareExport(path, {
    ...exportOptionsFor(live.workspace, path),
    ...(root && { root }),
  });
  const { name, version, digest } = prepared.manifest;
  const [file, bytes] = [bundleFileName({ name, version }), await packBundle(prepared, key)];
  await live.options.onEvents?.([
    {
      name: "after_export",
      payload: { name, version, path, target: "bundle", file: null, digest },
    },
  ]);
  c.header("Skillberth-Warnings", warningsHeader(prepared.diagnostics));
  return download(c, bytes, file);
}

function warningsHeader(diagnostics: readonly Diagnostic[]): string {
  const warnings = diagnostics.filter(({ severity }) => severity !== "info");
  const told = warnings
    .slice(0, WARNINGS_TOLD)
    .map(({ message }) => message.slice(0, WARNING_LENGTH));
  if (warnings.length > told.length) told.push(`There are ${warnings.length - told.length} more.`);
  return encodeURIComponent(JSON.stringify(told));
}
