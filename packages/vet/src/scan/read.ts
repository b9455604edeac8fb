import { COMMANDS_IN_TEXT, findMarkedCommands } from "../detect/commands.js";
import { ENCODED_TEXT, findEscapedText } from "../detect/encoded.js";
import { findHiddenText } from "../detect/hidden.js";
import { findForkBombs, IDIOMS } from "../detect/idioms.js";
import { LITERALS } from "../detect/literals.js";
import { findInlineCommands, findInMarkup } from "../detect/markup.js";
import { PHRASES } from "../detect/phrases.js";
import type { TeamMatcher } from "../team-rules.js";
import type { Scan } from "./scan.js";
import { compileDetectors } from "./triggers.js";

let runDetectors: ((scan: Scan) => void) | undefined;

/** Applies every rule to a text, and then to each text found within it. */
export function read(scan: Scan, matchTeamRules: TeamMatcher): void {
  runDetectors ??= compileDetectors([
    COMMANDS_IN_TEXT,
    ...PHRASES,
    ...IDIOMS,
    ...LITERALS,
    ...ENCODED_TEXT,
  ]);

  // Code goes first, so that a command which a detector then finds unread is known to be quoted.
  scan.file.follower.follow(scan);
  scan.file.follower.finish();
  runDetectors(scan);
  findMarkedCommands(scan);
  findForkBombs(scan);
  findEscapedText(scan);
  findHiddenText(scan);
  findInlineCommands(scan);
  matchTeamRules(scan);
  findInMarkup(scan);
  for (const derived of scan.derived.splice(0)) read(derived, matchTeamRules);
}
