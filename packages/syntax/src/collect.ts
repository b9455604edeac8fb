import { type AnchoredPath, PathFinder, SELF, standInFor } from "./anchored.js";
import { Evaluator } from "./evaluate/evaluator.js";
import type { Call, Command, Import } from "./facts.js";
import type { Form, NodeOf } from "./form.js";
import type { Language } from "./languages/names.js";

export interface Facts {
  imports: Import[];
  calls: Call[];
  commands: Command[];
  /** The outermost expressions that give such a path, whichever way the code goes. */
  paths: AnchoredPath[];
  /** The folders that are added to Python's search path. */
  searched: AnchoredPath[];
  /** The strings and words that are written whole and hold a slash. */
  literals: NodeOf<"text">[];
}

/** The facts of one file on its own. `anchors` are the variables that paths may start from. */
export function factsOf(language: Language, form: Form, anchors: readonly string[] = []): Facts {
  const collect = (finder: PathFinder): Facts => {
    const facts = { imports: [] as Import[], calls: [] as Call[], commands: [] as Command[] };
    const evaluator = new Evaluator(
      {
        import: (fact) => void facts.imports.push(fact),
        call: (fact) => void facts.calls.push(fact),
        command: (fact) => void facts.commands.push(fact),
        variable: ({ name }) => (anchors.includes(name) ? standInFor(name) : undefined),
        expression: (node, value) => finder.meet(node, value),
      },
      { followsCalls: false },
    );
    evaluator.file({ language, form, location: SELF });
    evaluator.finish();
    return { ...facts, ...finder.found() };
  };
  // A loop is read once, so a variable that climbs from folder to folder would seem to stand still.
  const first = new PathFinder(language);
  const facts = collect(first);
  return first.changing.size === 0 ? facts : collect(new PathFinder(language, first.changing));
}
