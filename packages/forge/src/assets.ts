import { fileURLToPath } from "node:url";

export const RUNNER = fileURLToPath(new URL("../assets/extend/runner.mjs", import.meta.url));
