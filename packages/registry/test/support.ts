import { listOwnSkills } from "@skillberth/discover";
import {
  createResolver,
  type PublishOptions,
  publishSkills,
  type SourceOptions,
} from "@skillberth/registry";
import { loadConfig, openWorkspace, scopeFor } from "@skillberth/workspace";
import { expect, onTestFinished } from "vitest";
import { type FileSpec, sandbox, skillMd, write } from "../../../test/support/sandbox.js";

export const EVERY_BYTE = Buffer.from(Array.from({ length: 256 }, (_, value) => value));

export const failure = (code: string, message = /./) => ({
  code,
  message: expect.stringMatching(message),
});

/** A project, with the package's functions pointed at it. */
export function bench(files: Record<string, FileSpec> = {}, env: Record<string, string> = {}) {
  const box = sandbox(files);
  const workspace = openWorkspace({ ...box.surroundings, env: { ...box.env, ...env } });
  const config = { ...loadConfig(workspace), network: { timeoutSeconds: 60, retries: 0 } };
  const options = { workspace, config };

  const resolver = (more: Partial<SourceOptions> = {}) => {
    const made = createResolver({ ...options, ...more });
    onTestFinished(made.close);
    return made;
  };
  const resolve = (text: string, more?: Partial<SourceOptions>) =>
    resolver(more).resolveSource(text);
  /** The first skill of a source, loaded. */
  const load = async (text: string, more?: Partial<SourceOptions>) => {
    const [skill] = (await resolve(text, more)).skills;
    if (!skill) throw new Error(`${text} has no skill`);
    return { ...(await skill.load()), origin: skill.origin };
  };
  const own = () => listOwnSkills(scopeFor(workspace));
  const publish = async (more: Partial<PublishOptions> = {}) =>
    (await publishSkills(own(), { ...options, ...more })).skills;
  const author = (name: string, version: string, body = `# ${name} ${version}\n`) =>
    write(box.project, {
      [`skills/${name}/SKILL.md`]: skillMd(name, { header: `version: ${version}`, body }),
    });

  return { ...box, options, resolver, resolve, load, own, publish, author };
}
