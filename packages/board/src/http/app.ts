import { randomBytes } from "node:crypto";
import { formatBytes, messageOf, SkillberthError, systemCode } from "@skillberth/schema";
import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import type { LiveLibrary } from "../live/live.js";
import { agentRoutes } from "../routes/agents.js";
import { authoringRoutes } from "../routes/authoring.js";
import { decisionRoutes } from "../routes/decisions.js";
import { editingRoutes } from "../routes/editing.js";
import { exportRoutes } from "../routes/exporting.js";
import { libraryRoutes } from "../routes/library.js";
import { lockRoutes } from "../routes/lock.js";
import { movingRoutes } from "../routes/moving.js";
import { reviewRoutes } from "../routes/review/index.js";
import { skillRoutes } from "../routes/skill.js";
import { ownKeyFileOf, trustingRoutes } from "../routes/trusting.js";
import { upkeepRoutes } from "../routes/upkeep.js";
import { withShortPaths } from "../steps/paths.js";
import { problemOf } from "../steps/wording.js";
import { aboutOf } from "./about.js";
import type { Assets } from "./assets.js";
import { ownOriginOnly, pagePolicy, refuse, strictHeaders, tokenHoldersOnly } from "./guards.js";

interface Parts {
  live: LiveLibrary;
  assets: Assets;
  port: number;
  token: string;
}

/** Room for a save, which sends the largest editable file twice: as edited and as it was. */
const MAX_BODY_BYTES = 12 * 1024 * 1024;
const ROUTES = [
  libraryRoutes,
  upkeepRoutes,
  skillRoutes,
  editingRoutes,
  exportRoutes,
  authoringRoutes,
  movingRoutes,
  reviewRoutes,
  lockRoutes,
  decisionRoutes,
  trustingRoutes,
  agentRoutes,
];
const STATUSES = { usage: 400, refused: 403, unsafe: 409, problems: 422 } as const;

export function createApp({ live, assets, port, token }: Parts): Hono {
  const app = new Hono();
  app.use(strictHeaders, ownOriginOnly(port));
  app.route("/api", createApi(live, token));

  app.get("/static/:name", (c) => {
    const file = assets.file(c.req.param("name"));
    if (!file) return c.notFound();
    c.header("Cache-Control", "max-age=31536000, immutable");
    return c.body(file.bytes, 200, { "Content-Type": file.type });
  });
  app.get("*", (c) => {
    const nonce = randomBytes(16).toString("base64");
    c.header("Content-Security-Policy", pagePolicy(nonce));
    return c.html(assets.page(nonce));
  });
  return app;
}

function createApi(live: LiveLibrary, token: string): Hono {
  const api = new Hono();
  api.use(
    tokenHoldersOnly(token),
    bodyLimit({
      maxSize: MAX_BODY_BYTES,
      onError(c) {
        const message = `The request is over the limit of ${formatBytes(MAX_BODY_BYTES)}.`;
        const hint = "Edit a file of this size in your own editor.";
        return refuse(c, 413, { code: "request-too-large", message, hint });
      },
    }),
  );
  for (const routes of ROUTES) api.route("/", routes(live));
  api.all("*", (c) => {
    const message = "The board has no such operation.";
    return refuse(c, 404, { code: "route-not-found", message, hint: "Reload the page." });
  });
  api.onError(async (error, c) => {
    if (error instanceof SkillberthError) {
      const status = error.code.endsWith("-not-found") ? 404 : STATUSES[error.kind];
      const ownKeyFile = await ownKeyFileOf(live.workspace);
      const problem = problemOf(error, { ...(await aboutOf(c)), ownKeyFile });
      return refuse(c, status, {
        ...problem,
        message: withShortPaths(live.workspace, problem.message),
      });
    }
    const isSystem = systemCode(error) !== undefined;
    if (!isSystem) live.options.onWarning?.(error.stack ?? error.message);
    const hint = isSystem
      ? "Check that path, its permissions and the free space on its disk."
      : "This is a bug in Skillberth. The terminal has the details.";
    const code = isSystem ? "system-error" : "internal-error";
    return refuse(c, 500, { code, message: messageOf(error), hint });
  });
  return api;
}
