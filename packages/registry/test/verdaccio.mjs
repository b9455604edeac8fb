// A real npm registry on loopback, with no uplinks. It sends its port to the parent process.
import { join } from "node:path";
import { runServer } from "verdaccio";

const folder = process.argv[2];
const server = await runServer({
  self_path: folder,
  storage: join(folder, "storage"),
  auth: { htpasswd: { file: join(folder, "htpasswd"), algorithm: "sha1" } },
  uplinks: {},
  packages: { "**": { access: "$authenticated", publish: "$authenticated" } },
  middlewares: { audit: { enabled: false } },
  web: { enable: false },
  log: { type: "stdout", level: "fatal" },
});
server.listen(0, "127.0.0.1", () => process.send(server.address().port));
process.on("disconnect", () => process.exit());
