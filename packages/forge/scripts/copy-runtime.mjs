// The runner is started as a program of its own, so it must stay a file in every bundle.
import { cpSync } from "node:fs";

cpSync(new URL("../runtime/", import.meta.url), new URL("../assets/extend/", import.meta.url), {
  recursive: true,
});
