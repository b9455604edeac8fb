import { type Context, Hono } from "hono";
import { subjectIn } from "../../http/about.js";
import { download } from "../../http/download.js";
import { Input } from "../../http/input.js";
import type { LiveLibrary } from "../../live/live.js";
import { type Done, reviewPath } from "../../wire.js";
import { writing } from "../acting.js";
import { apply, approve, block, rewrite } from "./decide.js";
import { Desk, type Held } from "./desk.js";
import { assessOffers, listOffers } from "./offers.js";
import { approveGroup, blockGroup, queueOf } from "./queue.js";
import { reviewOf } from "./screen.js";
import { examine, examineShown, type Reading } from "./subject.js";

export function reviewRoutes(live: LiveLibrary): Hono {
  const desk = new Desk();
  const deciding = (decide: (shown: Reading, input: Input) => Promise<Done>) =>
    writing(live, async (_, input) => decide(await examineShown(live, desk, input), input));
  const held = (c: Context): Held => desk.get(c.req.param("key") ?? "");
  return new Hono()
    .get("/review", async (c) => c.json(await queueOf(live)))
    .post("/review/group/approve", writing(live, approveGroup))
    .post("/review/group/block", writing(live, blockGroup))
    .post("/review/open", async (c) => {
      const opened = subjectIn(await Input.of(c));
      return c.json<Done>({ message: "", warnings: [], href: reviewPath(opened), opened });
    })
    .post("/review/list", async (c) => c.json(await listOffers(live, await Input.of(c))))
    .post("/review/assess", async (c) => c.json(await assessOffers(live, await Input.of(c))))
    .post("/review/read", async (c) =>
      c.json(await reviewOf(live, desk, await examine(live, desk, await Input.of(c)))),
    )
    .get("/review/:key/file", (c) => c.json(held(c).show(c.req.query("path") ?? "")))
    .get("/review/:key/bytes", (c) => download(c, held(c).bytesOf(c.req.query("path") ?? "")))
    .post("/review/approve", deciding(approve))
    .post("/review/block", deciding(block))
    .post("/review/rewrite", writing(live, rewrite))
    .post("/review/apply", writing(live, apply));
}
