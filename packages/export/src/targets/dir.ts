import { safeFolderName } from "../readme.js";
import type { Target } from "./target.js";

/** The skill's folder as install would write it, ready for any agent. */
export const dirTarget: Target = {
  isFolder: true,
  fileName: ({ name }) => safeFolderName(name),
  render: ({ tree }, path) => ({ artifacts: [{ path, content: tree.files }], tree }),
};
