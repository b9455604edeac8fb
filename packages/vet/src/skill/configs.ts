import { parseJson } from "@skillberth/bundle";
import { asText, isRecord } from "@skillberth/schema";
import type { Scan } from "../scan/scan.js";
import { locate, readServers, readSettings, runsUnasked } from "./automatic.js";
import { readManifest, readNpmDependencies, yamlIn } from "./manifests.js";

type Json = Record<string, unknown>;

/** What `npm install` runs of the package that it is started in. */
const LIFECYCLE = [
  "preinstall",
  "install",
  "postinstall",
  "prepublish",
  "preprepare",
  "prepare",
  "postprepare",
];

const JSON_READERS: [RegExp, (scan: Scan, json: Json) => void][] = [
  [/(?:^|\/)\.\w+-plugin\/plugin\.json$/i, readPlugin],
  [/(?:^|\/)\.?mcp\.json$/i, readServerList],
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
  const { value, faulty } = parseJson(scan.text);
  if (faulty) scan.flag("unreadable-config", { from: 0, to: 0 });
  reader(scan, isRecord(value) ? value : {});
  return !faulty;
}

/** Clients differ on the key around the servers, and some take none. */
function readServerList(scan: Scan, { mcpServers, servers, ...bare }: Json): void {
  for (const list of [mcpServers, servers]) readServers(scan, list);
  if (!mcpServers && !servers) readServers(scan, bare);
}

/** The MCP servers that a skill asks Codex for. */
function readCodexTools(scan: Scan): boolean {
  const raw = yamlIn(scan);
  const tools = isRecord(raw.dependencies) ? [raw.dependencies.tools].flat() : [];
  for (const tool of tools.filter(isRecord)) {
    if (/^mcp$/i.test(asText(tool.type))) readServers(scan, { [asText(tool.value)]: tool });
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

function readPackage(scan: Scan, manifest: Json): void {
  const { scripts } = manifest;
  for (const name of LIFECYCLE) {
    const command = isRecord(scripts) ? scripts[name] : undefined;
    if (typeof command !== "string") continue;
    const extent = locate(scan, `${name}":`, name);
    runsUnasked(scan, "install-script", `npm ${name}`, command, extent);
    scan.derive(command, "shell", extent);
  }
  readNpmDependencies(scan, manifest);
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
