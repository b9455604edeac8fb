import { unsafe } from "@skillberth/schema";
import type { ParsedSource } from "@skillberth/workspace";
import { hasCode } from "../failures.js";
import { tokenVariable } from "../http/credentials.js";
import type { Session } from "../session.js";
import { listGitVersions } from "./git-versions.js";
import type { Listing } from "./source.js";
import { listUrl } from "./url.js";
import { ABSENT, listWellKnown } from "./well-known.js";

const NOT_THIS_KIND = [...ABSENT, "index-missing", "download-unrecognised"];

/** An address that does not show what it is: a site with an index, a download, or a repository. */
export async function listWeb(source: ParsedSource, session: Session): Promise<Listing> {
  const { orGit, location } = source;
  const attempts = [
    { list: () => listWellKnown(source, session), passes: NOT_THIS_KIND },
    { list: () => listUrl(source, session), passes: NOT_THIS_KIND },
    ...(orGit
      ? [
          {
            list: () => listGitVersions(orGit, session),
            passes: ["offline", "source-unreachable", "git-denied", "git-missing"],
          },
        ]
      : []),
  ];
  const causes: string[] = [];
  for (const { list, passes } of attempts) {
    try {
      return await list();
    } catch (error) {
      if (!hasCode(error, ...passes)) throw error;
      causes.push(error.message);
    }
  }
  throw unsafe(
    session.options.offline ? "offline" : "source-unreachable",
    [`No skills were found at ${location}.`, ...causes].join("\n  "),
    `Check the address. Put git+ before it if it is a repository. If it is private, put a token in ${tokenVariable(new URL(location))}.`,
  );
}
