// The templates are edited at the top of the repository and shipped inside this package.
import { cpSync, rmSync } from "node:fs";

const assets = new URL("../assets/", import.meta.url);
rmSync(assets, { recursive: true, force: true });
cpSync(new URL("../../../templates/", import.meta.url), new URL("templates/", assets), {
  recursive: true,
});
