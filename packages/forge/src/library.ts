import type { Library } from "@skillberth/library";
import type { Workspace } from "@skillberth/workspace";

/** Opens the index for one piece of work. It is loaded only now, since most of forge needs none. */
export async function withLibrary<T>(
  workspace: Workspace,
  dryRun: boolean | undefined,
  work: (library: Library) => Promise<T>,
): Promise<T> {
  const library = (await import("@skillberth/library")).openLibrary(workspace, { dryRun });
  try {
    return await work(library);
  } finally {
    library.close();
  }
}
