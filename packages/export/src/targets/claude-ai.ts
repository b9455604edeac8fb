import {
  createFile,
  createTree,
  ENTRY_FILE,
  entryFileOf,
  type SkillFile,
  writeZip,
} from "@skillberth/bundle";
import {
  agentKeysMovedBy,
  fixHeader,
  hasErrors,
  migrateHeader,
  validateSkill,
} from "@skillberth/schema";
import { ExportError, note } from "../codes.js";
import { safeFolderName } from "../readme.js";
import type { Target } from "./target.js";

/** The ZIP that claude.ai and the Skills API take: one wrapper folder, and six header keys. */
export const claudeAiTarget: Target = {
  fileName: ({ name }) => `${safeFolderName(name)}-claude-ai.zip`,

  async render(skill, path) {
    const wrapper = safeFolderName(skill.name);
    const original = entryFileOf(skill.tree) as SkillFile;
    const entry = createFile(ENTRY_FILE, migrateHeader(fixHeader(original.bytes, wrapper), "spec"));
    const tree = createTree(skill.tree.files.map((file) => (file === original ? entry : file)));

    const files = tree.files.map(({ path, bytes }) => ({ path, size: bytes.length }));
    const judged = validateSkill(
      { folderName: wrapper, entry, files, exists: () => false },
      "claude-ai",
    );
    // The export's own proof has reported the links already.
    const diagnostics = judged.diagnostics.filter(({ code }) => code !== "link-broken");
    for (const key of agentKeysMovedBy(skill.header, "spec")) {
      diagnostics.push(
        note(
          "key-disabled",
          `"${key}" is text under metadata in this ZIP, where no agent acts on it.`,
          ENTRY_FILE,
        ),
      );
    }
    if (hasErrors(diagnostics))
      throw new ExportError(skill.name, "uploaded to claude.ai", diagnostics);

    const content = await writeZip(
      tree.files.map((file) => ({ ...file, path: `${wrapper}/${file.path}` })),
    );
    return { artifacts: [{ path, content }], tree, diagnostics };
  },
};
