import {
  createFile,
  createTree,
  ENTRY_FILE,
  entryFileOf,
  type SkillFile,
} from "@skillberth/bundle";
import {
  agentKeysMovedBy,
  type Diagnostic,
  fixHeader,
  formatDocument,
  hasErrors,
  migrateHeader,
  validateSkill,
} from "@skillberth/schema";
import { ExportError, note } from "../codes.js";
import { safeFolderName } from "../readme.js";
import { pluginOf, type SetTarget } from "./plugin.js";

const SCHEMA = "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json";

/** An Agent Plugins 1.0 package. Its clients skip a skill that breaks the specification. */
export const agentPluginTarget: SetTarget = {
  suffix: "agent-plugin",

  adapt(skill) {
    const folderName = safeFolderName(skill.name);
    const original = entryFileOf(skill.tree) as SkillFile;
    const faultsOf = (bytes: Buffer): Diagnostic[] =>
      validateSkill({ folderName, entry: { path: ENTRY_FILE, bytes } }, "spec").diagnostics.filter(
        // That code is about the reference validator's YAML reader, not the specification.
        ({ severity, code }) => severity === "error" && code !== "yaml-unsupported",
      );
    const kept = agentKeysMovedBy(skill.header, "spec");
    const bytes = hasErrors(faultsOf(original.bytes))
      ? migrateHeader(fixHeader(original.bytes, folderName), "spec", {}, kept)
      : original.bytes;

    // What is left of those keys is what agents act on, and moving them would change the skill.
    const faults = faultsOf(bytes).map((fault) =>
      fault.code === "key-unknown"
        ? note("key-beyond-spec", fault.message, fault.file, {
            line: fault.line,
            column: fault.column,
          })
        : fault,
    );
    if (hasErrors(faults))
      throw new ExportError(skill.name, "part of an Agent Plugins package", faults);
    const entry = createFile(ENTRY_FILE, bytes, original.executable);
    const tree = createTree(skill.tree.files.map((file) => (file === original ? entry : file)));
    return { ...skill, tree, diagnostics: [...skill.diagnostics, ...faults] };
  },

  render(skills, facts) {
    const { manifest, files } = pluginOf(skills, facts);
    return [createFile("plugin.json", formatDocument({ $schema: SCHEMA, ...manifest })), ...files];
  },
};
