// Pull requests on GitHub and merge requests on GitLab, as a job in their CI can reach them.
import { isRecord, messageOf, unsafe, usage } from "@skillberth/schema";
import type { Environment } from "@skillberth/workspace";
import { isProtected } from "../http/credentials.js";
import { dispatcherFor, type Route } from "../http/route.js";

export interface PullRequest {
  number: number;
  url: string;
  state: "open" | "closed" | "merged";
  body: string;
}

export interface RequestText {
  title: string;
  body: string;
}

export interface Host {
  token: string;
  /** The only address that git may offer the token to. */
  server: string;
  /** What git pushes to. */
  remote: string;
  /** The branch that the job runs on, which its checkout may not show. */
  branch: string | undefined;
  /** Newest first. */
  list(branch: string): Promise<PullRequest[]>;
  open(branch: string, base: string, text: RequestText): Promise<PullRequest>;
  edit(number: number, text: RequestText): Promise<PullRequest>;
}

type Call = (
  method: "GET" | "POST" | "PATCH" | "PUT",
  path: string,
  content?: object,
) => Promise<unknown>;

export function hostOf(route: Route): Host {
  if (route.env.GITHUB_REPOSITORY) return github(route);
  if (route.env.CI_PROJECT_ID) return gitlab(route);
  throw usage(
    "host-unknown",
    "A pull request is opened from GitHub Actions or GitLab CI, and this is neither.",
    "Use --branch with --format markdown, then push the branch and open the request with that text.",
  );
}

function github(route: Route): Host {
  const { env } = route;
  const { GITHUB_REPOSITORY: repository = "", GITHUB_API_URL: api } = env;
  const token = env.GH_TOKEN || required(env, "GITHUB_TOKEN");
  const call = caller(`${api || "https://api.github.com"}/repos/${repository}/pulls`, token, route);
  const read = (answer: unknown): PullRequest => {
    const { number, html_url, state, merged_at, body } = fieldsOf(answer);
    const ended = merged_at ? "merged" : "closed";
    return {
      number: Number(number),
      url: String(html_url),
      state: state === "open" ? state : ended,
      body: String(body),
    };
  };
  return {
    token,
    server: env.GITHUB_SERVER_URL || "https://github.com",
    remote: "origin",
    branch: env.GITHUB_REF_NAME,
    async list(branch) {
      const query = new URLSearchParams({
        head: `${repository.split("/")[0]}:${branch}`,
        state: "all",
      });
      return [await call("GET", `?${query}`)].flat().map(read);
    },
    open: async (head, base, text) => read(await call("POST", "", { head, base, ...text })),
    edit: async (number, text) => read(await call("PATCH", `/${number}`, text)),
  };
}

function gitlab(route: Route): Host {
  const { env } = route;
  const [token, project] = [required(env, "GITLAB_TOKEN"), required(env, "CI_PROJECT_URL")];
  const api = `${required(env, "CI_API_V4_URL")}/projects/${env.CI_PROJECT_ID}/merge_requests`;
  const call = caller(api, token, route);
  const read = (answer: unknown): PullRequest => {
    const { iid, web_url, state, description } = fieldsOf(answer);
    const isEnded = state === "closed" || state === "merged";
    return {
      number: Number(iid),
      url: String(web_url),
      state: isEnded ? state : "open",
      body: String(description),
    };
  };
  const fields = ({ title, body }: RequestText): object => ({ title, description: body });
  return {
    token,
    server: new URL(api).origin,
    // The address of `origin` holds the job's own token, which may not push.
    remote: `${project}.git`,
    branch: env.CI_COMMIT_BRANCH,
    async list(branch) {
      const query = new URLSearchParams({ source_branch: branch, state: "all" });
      // A fork may have a branch of that name too.
      const isOurs = (one: unknown): boolean =>
        String(fieldsOf(one).source_project_id) === env.CI_PROJECT_ID;
      return [await call("GET", `?${query}`)].flat().filter(isOurs).map(read);
    },
    open: async (source_branch, target_branch, text) =>
      read(await call("POST", "", { source_branch, target_branch, ...fields(text) })),
    edit: async (number, text) => read(await call("PUT", `/${number}`, fields(text))),
  };
}

function caller(base: string, token: string, route: Route): Call {
  if (!URL.canParse(base) || !isProtected(new URL(base))) {
    throw usage("host-unknown", `${base} is no https address, so it gets no token.`, "Correct it.");
  }
  return async (method, path, content) => {
    const url = new URL(base + path);
    const dispatcher = await dispatcherFor(url, route, true);
    try {
      const { statusCode, body } = await dispatcher.request({
        method,
        origin: url.origin,
        path: url.pathname + url.search,
        headers: {
          authorization: `Bearer ${token}`,
          accept: "application/json",
          "content-type": "application/json",
          "user-agent": "skillberth",
        },
        body: content && JSON.stringify(content),
      });
      const text = await body.text();
      if (statusCode >= 300) throw new Error(`HTTP ${statusCode}: ${text.slice(0, 300)}`);
      return JSON.parse(text);
    } catch (error) {
      throw unsafe(
        "pull-request-failed",
        `${method} ${base} failed: ${messageOf(error)}`,
        "Check that the token may write pull requests. On GitHub, the repository's settings must also let Actions create them.",
      );
    }
  };
}

function fieldsOf(answer: unknown): Record<string, unknown> {
  return isRecord(answer) ? answer : {};
}

function required(env: Environment, name: string): string {
  const value = env[name]?.trim();
  if (value) return value;
  throw usage(
    "host-unknown",
    `A pull request needs ${name}, which is not set.`,
    "Set it for the job.",
  );
}
