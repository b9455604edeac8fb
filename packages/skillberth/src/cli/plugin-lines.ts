import type { PluginComponent } from "@skillberth/bundle";
import type { Change, LeftBehind, LeftPart } from "@skillberth/install";
import type { AssessedPlugin } from "@skillberth/review";
import { oneLine, style, table } from "./terminal.js";

const KINDS: Record<LeftPart["kind"], string> = {
  hook: "hook",
  "mcp-server": "MCP server",
  "lsp-server": "language server",
  monitor: "monitor",
  setting: "setting",
  app: "app",
  agent: "agent",
  command: "command",
  program: "program",
  workflow: "workflow",
  "output-style": "output style",
  rule: "rule",
  extension: "extension",
  file: "file",
};

/** For JSON, where `skills` holds only skills and a plugin goes by its bare name. */
export function splitPlugins<Unit extends { plugin?: AssessedPlugin | undefined }>(
  units: readonly Unit[],
): { skills: Unit[]; plugins: (Omit<Unit, "plugin"> & AssessedPlugin)[] } {
  return {
    skills: units.filter(({ plugin }) => !plugin),
    plugins: units.flatMap(({ plugin, ...unit }) => (plugin ? [{ ...unit, ...plugin }] : [])),
  };
}

/** A row for each kind, such as "hooks" and "SessionStart, Stop". */
export function componentRows(parts: readonly (PluginComponent | LeftPart)[]): [string, string][] {
  return Object.entries(KINDS).flatMap(([kind, word]): [string, string][] => {
    const names = new Set(parts.filter((part) => part.kind === kind).map(({ name }) => name));
    if (names.size === 0) return [];
    return [[names.size > 1 ? `${word}s` : word, oneLine([...names].join(", "))]];
  });
}

/** Once for each plugin: what stays behind, then which of the skills refer to any of it. */
export function leftBehindLines(changes: readonly Change[], dryRun: boolean): string[] {
  const all = changes.flatMap(({ name, leftBehind = [] }) =>
    leftBehind.map((left) => ({ skill: name, ...left })),
  );
  return [...new Set(all.map(({ plugin }) => plugin))].flatMap((plugin) => {
    const skills = all.filter((left) => left.plugin === plugin);
    const references = skills.flatMap(referenceLines);
    const advice = "Install the whole plugin in your agent if it needs them.";
    return [
      `${style.yellow(dryRun ? "Would leave behind" : "Left behind")}, of the plugin ${style.bold(oneLine(plugin))}:`,
      ...table(componentRows(skills.flatMap(({ parts }) => parts)), "  "),
      ...references.map((line) => `  ${style.yellow(oneLine(line))}`),
      `  ${style.dim(references.length > 0 ? advice : "No reference to any of it was found.")}`,
    ];
  });
}

function referenceLines({
  skill,
  parts,
  serversMentionedAt,
}: LeftBehind & { skill: string }): string[] {
  const line = (what: string, at: LeftPart["referredToAt"]): string[] =>
    at ? [`${skill} refers to ${what} (${at.file}:${at.line})`] : [];
  return [
    ...parts.flatMap(({ kind, name, referredToAt }) =>
      line(`the ${KINDS[kind]} ${name}`, referredToAt),
    ),
    ...line("MCP servers or connectors in general", serversMentionedAt),
  ];
}
