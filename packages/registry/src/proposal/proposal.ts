// An update as one commit on a branch of its own, and as a pull request. Each run makes the commit
// anew on top of the base, until somebody else has committed to the branch.
import { dirname } from "node:path";
import { sha256 } from "@skillberth/bundle";
import { unsafe, usage } from "@skillberth/schema";
import { contains, isPresent, loadConfig, type Scope, type Workspace } from "@skillberth/workspace";
import { type Host, hostOf, type RequestText } from "./hosts.js";
import { ProjectGit } from "./project-git.js";

export interface ProposalOptions {
  workspace: Workspace;
  scope: Scope;
  branch: string;
  /** Push the branch, and open or refresh its request. */
  pullRequest?: boolean;
}

/** An update that has been applied to the working tree. */
export interface Update extends RequestText {
  /** The lines of the commit's message, below its title. */
  summary: readonly string[];
  /** The same for the same changes, whatever else has moved. */
  identity: string;
  /** What always belongs in the commit, such as the lock. */
  files: readonly string[];
  /** Skills' folders and their files, which belong in it only where the project commits them. */
  folders: ReadonlyMap<string, readonly string[]>;
}

export interface Proposed {
  branch: string;
  commit: string;
  /** `declined`: this very update was closed unmerged. `taken-over`: someone else has pushed. */
  state: "committed" | "opened" | "refreshed" | "declined" | "taken-over";
  url: string | null;
}

export interface Proposal {
  submit(update: Update): Promise<Proposed>;
}

const TRAILER = "Skillberth-Update";
/** New files too, or the next update would take a folder that holds one for edited. */
const SET_ASIDE = "git stash --include-untracked";
const FALLBACK_IDENTITY = ["user.name=Skillberth", "user.email=skillberth@invalid"];

/** Checks all that can be checked before anything is updated. */
export async function openProposal(options: ProposalOptions): Promise<Proposal> {
  const { workspace, scope, branch } = options;
  const { env } = workspace;
  const host = options.pullRequest
    ? hostOf({ env, network: loadConfig(workspace, scope).network })
    : null;
  const git = new ProjectGit(scope.root, env, host);
  if (scope.kind !== "project" || (await git.ask(["rev-parse", "--verify", "HEAD"])) === null) {
    const message = "--branch needs a project in a git repository that has a commit.";
    throw usage("usage", message, "Commit the project first, and leave -g out.");
  }
  const base = (await git.run(["branch", "--show-current"])) || host?.branch;
  if (host && !base)
    throw usage("usage", "No branch is checked out.", "Switch to the base branch.");
  const isDirty = (await git.run(["status", "--porcelain", "--untracked-files=no"])) !== "";
  if (branch === base) await refuseToStartOnIt(git, branch, isDirty);
  if (branch === base || (await git.ask(["check-ref-format", "--branch", branch])) !== branch) {
    const message = `${JSON.stringify(branch)} cannot be the update's branch.`;
    throw usage(
      "usage",
      message,
      "Start on the base branch, and name another, such as skills/update.",
    );
  }
  if (isDirty) {
    const message = "The repository has uncommitted changes, which would end up in the update.";
    const hint = `Commit them if they are yours. If an update that was stopped left them, run \`${SET_ASIDE}\`, and then this again.`;
    throw unsafe("local-edits", message, hint);
  }
  const earlier = await git.ask(["rev-parse", "--verify", `refs/heads/${branch}`]);
  if (earlier && !(await isOurs(git, earlier))) {
    const message = `The branch ${branch} has a commit that no update made.`;
    throw unsafe("branch-taken", message, "Name another branch, or delete that one.");
  }

  return {
    async submit(update) {
      const mark = `${TRAILER}: ${sha256(update.identity).slice(0, 16)}`;
      const commit = await commitOn(git, options, update, mark);
      const text = { title: update.title, body: `${update.body}\n<!-- ${mark} -->\n` };
      const sent = host && (await send(git, host, { branch, base: base as string, mark }, text));
      return { branch, commit, state: "committed", url: null, ...sent };
    },
  };
}

/** Throws with the way back, if it looks as though an update left the user on its branch. */
async function refuseToStartOnIt(git: ProjectGit, branch: string, isDirty: boolean): Promise<void> {
  const [here, before] = [
    await git.run(["rev-parse", "HEAD"]),
    await git.ask(["rev-parse", "@{-1}"]),
  ];
  const isEmpty = here === before;
  if (before === null || !(isEmpty || (await isOurs(git, here)))) return;
  const steps = [isDirty && SET_ASIDE, "git switch -", isEmpty && "git branch --delete @{-1}"];
  throw usage(
    "usage",
    `You are on ${branch}, and an update has to start on its base branch.`,
    `If an earlier update left you here, run \`${steps.filter(Boolean).join(" && ")}\`, and then this again. Otherwise name another branch.`,
  );
}

async function commitOn(
  git: ProjectGit,
  { scope, branch }: ProposalOptions,
  { title, summary, files, folders }: Update,
  mark: string,
): Promise<string> {
  const add = (paths: readonly string[], ...flags: string[]): Promise<string> =>
    git.run(["add", ...flags, "--pathspec-from-file=-", "--pathspec-file-nul"], {
      input: paths.map(literal).join("\0"),
    });
  const inside = [...folders.keys()].filter((path) => contains(scope.root, path));
  const committed = await committedAmong(git, inside);
  const hasIdentity = (await git.ask(["var", "GIT_COMMITTER_IDENT"])) !== null;

  await git.run(["switch", "--quiet", "--force-create", branch]);
  await add([...files, ...committed], "--all");
  // A skill arrives complete, even where the project's ignore rules match one of its files.
  await add(committed.flatMap((path) => folders.get(path) ?? []).filter(isPresent), "--force");
  await git.run(["commit", "--quiet", "--file=-"], {
    input: [title, "", ...summary, "", mark, ""].join("\n"),
    settings: hasIdentity ? [] : FALLBACK_IDENTITY,
  });
  return git.run(["rev-parse", "HEAD"]);
}

/** The folders that git tracks, and new ones beside such folders. */
async function committedAmong(git: ProjectGit, folders: readonly string[]): Promise<string[]> {
  const holdsTracked = async (path: string): Promise<boolean> =>
    (await git.run(["ls-files", "--", literal(path)])) !== "";
  const committed: string[] = [];
  for (const path of folders) {
    const isNew = async (): Promise<boolean> =>
      isPresent(path) &&
      (await holdsTracked(dirname(path))) &&
      (await git.ask(["check-ignore", "--quiet", "--", path])) === null;
    if ((await holdsTracked(path)) || (await isNew())) committed.push(path);
  }
  return committed;
}

async function send(
  git: ProjectGit,
  host: Host,
  { branch, base, mark }: { branch: string; base: string; mark: string },
  text: RequestText,
): Promise<Pick<Proposed, "state" | "url">> {
  const requests = await host.list(branch);
  const open = requests.find(({ state }) => state === "open");
  const declined = requests.find(({ state, body }) => state === "closed" && body.includes(mark));
  if (declined && !open) return { state: "declined", url: declined.url };

  const ref = `refs/heads/${branch}`;
  const listing = await git.run(["ls-remote", host.remote, ref]);
  const theirs =
    listing
      .split("\n")
      .find((line) => line.endsWith(`\t${ref}`))
      ?.split("\t")[0] ?? "";
  if (theirs !== "") {
    await git.run(["fetch", "--quiet", "--no-tags", host.remote, ref]);
    if (!(await isOurs(git, theirs))) return { state: "taken-over", url: open?.url ?? null };
  }
  // Pushing the same files again would only dismiss reviews and run the checks once more.
  const isSame = theirs !== "" && (await git.ask(["diff", "--quiet", theirs, "HEAD"])) !== null;
  if (!isSame) {
    await git.run([
      "push",
      "--quiet",
      `--force-with-lease=${ref}:${theirs}`,
      host.remote,
      `HEAD:${ref}`,
    ]);
  }
  return open
    ? { state: "refreshed", url: (await host.edit(open.number, text)).url }
    : { state: "opened", url: (await host.open(branch, base, text)).url };
}

async function isOurs(git: ProjectGit, commit: string): Promise<boolean> {
  return (await git.run(["log", "-1", "--format=%B", commit, "--"])).includes(`\n${TRAILER}: `);
}

function literal(path: string): string {
  return `:(literal)${path}`;
}
