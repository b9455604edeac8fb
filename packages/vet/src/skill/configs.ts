import { isRecord, readHeader } from "@skillberth/schema";
import { parse } from "jsonc-parser";
import type { Scan } from "../scan/scan.js";
import { recordPackage } from "../shell/packages.js";
import { locate, readServers, readSettings, runsUnasked } from "./automatic.js";
import { readManifest } from "./manifests.js";

type Json = Record<string, unknown>;

const LIFECYCLE = ["preinstall", "install", "postinstall", "prepare"];

const JSON_READERS: [RegExp, (scan: Scan, json: Json) => void][] = [
  [/(?:^|\/)\.\w+-plugin\/plugin\.json$/i, readPlugin],
  [
    /(?:^|\/)\.?mcp\.json$/i,
    (scan, json) => readServers(scan, json.mcpServers ?? json.servers ?? json),
  ],
  [/(?:^|\/)(?:hooks|settings(?:\.local)?)\.json$|(?:^|\/)hooks\/[^/]+\.json$/i, readSettings],
  [/(?:^|\/)package\.json$/i, readPackage],
  [/(?:^|\/)\.vscode\/tasks\.json$/i, readTasks],
];

/** Reads a file that tools act on by its name. Returns whether it is one. */
export function readConfig(scan: Scan): boolean {
  const { path } = scan.file;
  if (readManifest(scan)) return true;
  if (path.endsWith(".pth")) {
    for (const { 0: line, index: from } of scan.text.matchAll(/^import[ \t].*/gm)) {
      runsUnasked(scan, "install-script", "Python start-up code", line, { from, to: from });
    }
    return true;
  }
  if (/(?:^|\/)agents\/openai\.ya?ml$/i.test(path) && /mcp|\\/i.test(scan.text))
    return readCodexTools(scan);

  const reader = JSON_READERS.find(([name]) => name.test(path))?.[1];
  if (!reader) return false;
  const { json, faulty } = parseLeniently(scan.text);
  if (faulty) scan.flag("unreadable-config", { from: 0, to: 0 });
  reader(scan, json);
  return !faulty;
}

/** Editors and agents allow comments and trailing commas in their settings. */
function parseLeniently(text: string): { json: Json; faulty: boolean } {
  const errors: Parameters<typeof parse>[1] = [];
  try {
    const json: unknown = parse(text, errors, {
      allowTrailingComma: true,
      allowEmptyContent: true,
    });
    return { json: isRecord(json) ? json : {}, faulty: errors.length > 0 };
  } catch {
    return { json: {}, faulty: true }; // Nested too deeply.
  }
}

/** The MCP servers that a skill asks Codex for. */
function readCodexTools(scan: Scan): boolean {
  const { raw } = readHeader(`---\n${scan.text.replace(/^---\n/m, "")}\n---\n`).header;
  const tools = isRecord(raw.dependencies) ? [raw.dependencies.tools].flat() : [];
  for (const tool of tools.filter(isRecord)) {
    if (/^mcp$/i.test(String(tool.type))) readServers(scan, { [String(tool.value)]: tool });
  }
  const isRead = Object.keys(raw).length > 0;
  if (!isRead) scan.flag("unreadable-config", { from: 0, to: 0 });
  return isRead;
}

function readPlugin(scan: Scan, json: Json): void {
  scan.can("automatic", `plugin: ${typeof json.name === "string" ? json.name : scan.file.path}`, 0);
  scan.flag("embedded-plugin", locate(scan, "name"));
  readSettings(scan, json);
}

function readPackage(scan: Scan, { scripts, dependencies, devDependencies }: Json): void {
  for (const name of LIFECYCLE) {
    const command = isRecord(scripts) ? scripts[name] : undefined;
    if (typeof command !== "string") continue;
    const extent = locate(scan, `${name}":`, name);
    runsUnasked(scan, "install-script", `npm ${name}`, command, extent);
    scan.derive(command, "shell", extent);
  }
  for (const [name, range] of [dependencies, devDependencies]
    .filter(isRecord)
    .flatMap(Object.entries)) {
    const from = Math.max(0, scan.text.slice(0, 64_000).indexOf(`"${name}"`));
    recordPackage(scan, { from, to: from }, "npm", `${name}@${range}`);
  }
}

function readTasks(scan: Scan, { tasks }: Json): void {
  for (const task of Array.isArray(tasks) ? tasks.filter(isRecord) : []) {
    if (!isRecord(task.runOptions) || task.runOptions.runOn !== "folderOpen") continue;
    const command = [task.command, task.args]
      .flat()
      .filter((word) => typeof word === "string")
      .join(" ");
    const extent = locate(scan, command, "folderOpen");
    runsUnasked(scan, "install-script", "editor task", command, extent);
    scan.derive(command, "shell", extent);
  }
}
