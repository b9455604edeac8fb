import { existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { createTree, entryFileOf, loadedFrom, type SkillTree } from "@skillberth/bundle";
import { decodeText, expected, SKILL_TYPES } from "@skillberth/schema";
import { findCopies, readCopy } from "@skillberth/standing";
import { type BlacklistEntry, fingerprintOf } from "@skillberth/trust";
import {
  contains,
  loadConfig,
  realPath,
  type Scope,
  scopesOf,
  type Workspace,
} from "@skillberth/workspace";
import { selectOffers } from "./pipeline/select.js";
import { type Options, Sources } from "./pipeline/sources.js";

type BanOptions = Options & { skills?: readonly string[] };

/**
 * For each skill of a source, the entry that bans its bytes and their lightly edited copies. A
 * skill that agents can reach may be given by its name. No policy is read, so a ban can be made
 * while another layer is out of reach.
 */
export async function bansFor(
  text: string,
  options: BanOptions,
): Promise<{ entries: BlacklistEntry[]; warnings: string[] }> {
  const { workspace, scope } = options;
  const boilerplate = await templateTexts(workspace, scope);
  const entryFor = (label: string, digest: string, tree: SkillTree): BlacklistEntry => ({
    label,
    digest,
    fingerprint: fingerprintOf(tree, boilerplate),
  });

  // Read as `audit` reads them: that no install would take a skill must not save it from a ban.
  const entries = placesNamed(text, options).map((path) => {
    const tree = readCopy(path, loadConfig(workspace, scope).limits);
    const { name } = loadedFrom(tree, basename(path, ".md"));
    return entryFor(name, tree.digest, withoutLinkedFiles(tree, path));
  });
  if (entries.length > 0) return { entries, warnings: [] };

  const sources = new Sources(options);
  try {
    const source = await sources.open(text);
    const offers = selectOffers(text, source, options.skills);
    await source.prefetch(offers);
    for (const offer of offers) {
      const { name, tree } = await offer.load();
      entries.push(entryFor(name, tree.digest, tree));
    }
    const skipped = source.skipped.map(({ path, reason }) => `${path} was skipped: ${reason}.`);
    return { entries, warnings: [...source.warnings, ...skipped] };
  } finally {
    await sources.close();
  }
}

/** The copies in agents' folders that are at this path, or failing such a path, of this name. */
function placesNamed(text: string, { workspace, registry, skills }: BanOptions): string[] {
  if (registry !== undefined || skills?.length) return [];
  const place = resolve(workspace.cwd, text);
  const isPath = existsSync(place);
  return findCopies(workspace, scopesOf(workspace))
    .copies.filter(({ path, shelved }) => !shelved && existsSync(path))
    .map(({ path }) => path)
    .filter((path) =>
      isPath ? realPath(path) === realPath(place) : basename(path, ".md") === text,
    );
}

/** A link may lead to the user's own secrets, of which a committed fingerprint must hold no trace. */
function withoutLinkedFiles(tree: SkillTree, folder: string): SkillTree {
  const [root, entry] = [realPath(folder), entryFileOf(tree)];
  return createTree(
    tree.files.filter((file) => file === entry || contains(root, realPath(join(root, file.path)))),
  );
}

/** What `create` writes into every new skill, which is no sign that one is a copy of another. */
export async function templateTexts(workspace: Workspace, scope: Scope): Promise<string[]> {
  const { planSkill } = await import("@skillberth/scaffold");
  const request = { name: "template-text", author: "nobody", scope };
  return SKILL_TYPES.flatMap((type) =>
    [false, true].flatMap((portable) => {
      try {
        const { files } = planSkill(workspace, { ...request, type, portable });
        return files.map(({ bytes }) => decodeText(bytes).text);
      } catch (error) {
        // A team's template that needs inputs. Its text then counts as the skill's own.
        expected(error);
        return [];
      }
    }),
  );
}
