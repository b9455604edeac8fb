import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { assessSource, blockSkills, unblockSkills } from "@skillberth/review";
import { addTrust, removeTrust } from "@skillberth/trust";
import { openWorkspace, scopeFor } from "@skillberth/workspace";
import { expect, test } from "vitest";
import { commit, git, sandbox, skillMd, write } from "../../../test/support/sandbox.js";

function team() {
  const { project, surroundings } = sandbox({
    "team/two/SKILL.md": skillMd("two"),
    "team/one/SKILL.md": skillMd("one"),
    "team/one/shared.md": { link: "../shared.md" },
    "team/shared.md": "Shared",
    "team-evil/two/SKILL.md": skillMd("two"),
    alias: { link: "team" },
  });
  const folder = join(project, "team");
  commit(folder, {});
  git(folder, "archive", "-o", "two.zip", "HEAD", "two");
  write(folder, {
    out: { link: "../team-evil/two" },
    "node_modules/two/SKILL.md": skillMd("two"),
    "leaky/SKILL.md": skillMd("leaky"),
    "leaky/more.md": { link: "../../team-evil/two/SKILL.md" },
  });
  const workspace = openWorkspace(surroundings);
  const options = { workspace, scope: scopeFor(workspace) };

  /** The class of one skill at each `source [skill]`. */
  const classes = async (...spellings: string[]) => {
    const found: Record<string, string> = {};
    for (const spelling of spellings) {
      const [source, ...skills] = spelling.replace("URL", pathToFileURL(folder).href).split(" ");
      for await (const skill of assessSource(source, { ...options, skills })) {
        found[spelling] = skill.error ? skill.error.code : skill.decision.class;
      }
    }
    return found;
  };
  const expectAll = async (trust: string, spellings: string[]) =>
    expect(await classes(...spellings)).toEqual(
      Object.fromEntries(spellings.map((one) => [one, trust])),
    );
  const trust = (source: string) => addTrust(workspace, options.scope, source);
  return { ...options, options, folder, trust, expectAll };
}

const TWO = [
  ...["./team two", "./team/two", "team/two/", "./team/two/SKILL.md", "./alias/two"],
  ...["./alias two", ". team/two", "URL two", "URL#:two"],
];
const ELSEWHERE = [
  ...["./team-evil", "./team-evil/two", "./team/out", "./team/../team-evil/two"],
  ...[". team-evil/two", "./team/node_modules/two", ". leaky"],
];

test("a trusted folder covers what lies in it, however that is spelled, and no more", async () => {
  const { trust, expectAll } = team();
  await trust("./team");
  await expectAll("trusted", [...TWO, "./team/two.zip", "./team one"]);
  await expectAll("untrusted", ELSEWHERE);
});

test("a trusted skill folder is trusted from above too, and its neighbours are not", async () => {
  const { trust, expectAll } = team();
  await trust("./team/two");
  await expectAll("trusted", TWO);
  await expectAll("untrusted", ["./team one", "URL one", "./team/two.zip"]);
  await trust("./team/one");
  await expectAll("untrusted", ["./team one"]);
});

test("every spelling of a folder is one rule", async () => {
  const { trust, workspace, scope, folder } = team();
  for (const typed of ["team/two", "./team/two/", "./alias/two/SKILL.md", join(folder, "two")]) {
    expect(await trust(typed)).toMatchObject({ value: "./team/two", changed: true });
    await removeTrust(workspace, scope, typed);
  }
});

test("a trusted repository covers its commits, and not its working folder", async () => {
  const { trust, expectAll, folder } = team();
  await trust(`${pathToFileURL(folder)}#:two`);
  await expectAll("trusted", ["URL two", "URL/.git#main:two/SKILL.md"]);
  await expectAll("untrusted", ["URL one", "./team/two"]);
});

test("a ban on a folder holds in every spelling too", async () => {
  const { options, expectAll } = team();
  await blockSkills({ source: "team/two/SKILL.md", reason: "Bad" }, options);
  await expectAll("blacklisted", TWO);
  await unblockSkills({ source: "./alias/two" }, options);
  await expectAll("untrusted", ["./team/two"]);
});
