import { decodeText, SKILL_TYPES } from "@skillberth/schema";
import { type BlacklistEntry, fingerprintOf } from "@skillberth/trust";
import type { Scope, Workspace } from "@skillberth/workspace";
import { expected } from "../failures.js";
import { selectOffers } from "../pipeline/select.js";
import { type Options, Sources } from "../pipeline/sources.js";

/**
 * For each skill of a source, the entry that bans its bytes and their lightly edited copies. No
 * policy is read, so a ban can be made while another layer is out of reach.
 */
export async function bansFor(
  text: string,
  options: Options & { skills?: readonly string[] },
): Promise<BlacklistEntry[]> {
  const sources = new Sources(options);
  try {
    const source = await sources.open(text);
    const offers = selectOffers(text, source, options.skills);
    await source.prefetch(offers);
    const boilerplate = await templateTexts(options.workspace, options.scope);
    const entries: BlacklistEntry[] = [];
    for (const offer of offers) {
      const { name, tree } = await offer.load();
      entries.push({
        label: name,
        digest: tree.digest,
        fingerprint: fingerprintOf(tree, boilerplate),
      });
    }
    return entries;
  } finally {
    await sources.close();
  }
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
