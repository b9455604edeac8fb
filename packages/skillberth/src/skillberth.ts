import { main } from "./cli/main.js";

/** A command that still waits when nothing more can happen has not succeeded. */
function failUnfinished(): void {
  process.exitCode = 4;
}

process.once("beforeExit", failUnfinished);
main(process.argv.slice(2)).then((status) => {
  process.off("beforeExit", failUnfinished);
  process.exitCode = status;
});
