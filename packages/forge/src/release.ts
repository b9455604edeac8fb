// Publishing as the configuration asks for it: signed or not, by which profile, and after evals.
import type { OwnSkill } from "@skillberth/discover";
import { isSigningKeySet, loadSigningKey } from "@skillberth/export";
import { type PublishOptions, type PublishReport, publishSkills } from "@skillberth/registry";
import { hintOf, type Profile } from "@skillberth/schema";
import { loadConfig, type Scope } from "@skillberth/workspace";
import { lackOfPass } from "./evals/pass.js";
import { notMet } from "./failures.js";
import { checkForged } from "./profile/check.js";

export interface ReleaseOptions extends Omit<PublishOptions, "config" | "profile" | "key"> {
  scope: Scope;
  /** Default: the configuration's. */
  profile?: Profile | "forge";
  /** Ask for a pass of the evals, even if the configuration does not. */
  requireEvals?: boolean;
  /** Sign, even if neither `keyFile` nor the environment names a key. */
  sign?: boolean;
  keyFile?: string;
}

export interface ReleaseReport extends PublishReport {
  /** The public key that signed. */
  signer: string | null;
}

export async function releaseSkills(
  skills: readonly OwnSkill[],
  { requireEvals, sign, keyFile, ...options }: ReleaseOptions,
): Promise<ReleaseReport> {
  const { workspace, scope } = options;
  const config = loadConfig(workspace, scope);
  const profile = options.profile ?? (config.publish.profile as Profile | "forge");
  const needsPass = requireEvals || config.requireEvals?.includes("publish");
  const signs = sign || keyFile !== undefined || isSigningKeySet(workspace);
  const key = signs ? loadSigningKey(workspace, keyFile) : undefined;

  const report = await publishSkills(skills, {
    ...{ ...options, config, key },
    // The forge profile is the standard one, and rules for the body on top.
    profile: profile === "forge" ? "standard" : profile,
    async check(prepared) {
      const { name, tree } = prepared;
      const faults = profile === "forge" ? checkForged(tree) : [];
      const fault = faults.find(({ severity }) => severity === "error");
      if (fault) {
        const message = `${name} fails the forge profile: ${fault.message}`;
        throw notMet("validation-failed", message, hintOf(fault));
      }
      const lack = needsPass && lackOfPass(scope, { name, digest: tree.digest });
      if (lack) throw lack;
      await options.check?.(prepared);
    },
  });
  return { ...report, signer: key?.publicKey ?? null };
}
