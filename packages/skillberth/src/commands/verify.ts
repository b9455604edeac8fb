import { type VerifiedBundle, verifyBundle } from "@skillberth/export";
import { withFetch } from "@skillberth/review";
import { refused, type SkillberthError } from "@skillberth/schema";
import {
  describeCitation,
  findBan,
  loadPolicy,
  type Policy,
  strongestKey,
} from "@skillberth/trust";
import { loadConfig, scopeFor } from "@skillberth/workspace";
import type { Context, Outcome } from "../cli/command.js";
import { oneLine, plural, style } from "../cli/terminal.js";

interface Input {
  bundle: string;
  requireSignature?: boolean;
  global?: boolean;
  offline?: boolean;
}

interface BundleTrust {
  status: "unsigned" | "unknown-signer" | "known-signer" | "blacklisted";
  /** The class that the signature confers. */
  class: string | null;
  sentence: string;
  error?: SkillberthError;
}

export async function run(
  { bundle, requireSignature, global, offline }: Input,
  context: Context,
): Promise<Outcome> {
  const { workspace, dryRun } = context;
  const scope = scopeFor(workspace, global);
  const config = loadConfig(workspace, scope);
  const file = context.resolve(bundle);
  const skill = await verifyBundle(file, { limits: config.limits });

  const policy = await loadPolicy(
    workspace,
    scope,
    withFetch({ workspace, offline, dryRun }, config),
  );
  for (const warning of policy.warnings) context.warn(warning);
  const { sentence, error, ...standing } = standingOf(skill, policy);

  const { name, version, digest, files } = skill.manifest;
  const { signer, ignored } = skill;
  const unmet = requireSignature && standing.status !== "known-signer";
  return {
    data: {
      file,
      name,
      version,
      digest,
      intact: true,
      signer,
      ...standing,
      ignored,
      warnings: policy.warnings,
    },
    text: [
      `${style.bold(oneLine(`${name} ${version ?? ""}`))} is ${style.green("intact")}, ${sentence}.`,
      `  ${plural(files.length, "file")}, ${digest}`,
      ...ignored.map((path) => style.dim(`  ignored: ${oneLine(path)}`)),
    ],
    error:
      error ??
      (unmet
        ? refused(
            "signature-required",
            `${name} is not signed by a key in the policy.`,
            "Ask its author for a signed bundle, and add their key to sources.json.",
          )
        : undefined),
  };
}

function standingOf(skill: VerifiedBundle, policy: Policy): BundleTrust {
  const { signer, manifest } = skill;
  const ban = findBan(policy, { ...skill, version: manifest.version, origin: null });
  if (ban) {
    return {
      status: "blacklisted",
      class: null,
      sentence: "but blacklisted",
      error: refused("blacklisted", ban.message, ban.hint),
    };
  }
  if (signer === null) return { status: "unsigned", class: null, sentence: "and unsigned" };

  const rule = strongestKey(policy.keys.filter(({ key }) => key === signer));
  if (!rule)
    return {
      status: "unknown-signer",
      class: null,
      sentence: `but from an unknown signer, ${signer}`,
    };
  const sentence = `and signed by the ${rule.class} key ${oneLine(rule.name ?? signer)} (${describeCitation(rule.cite)})`;
  return { status: "known-signer", class: rule.class, sentence };
}
