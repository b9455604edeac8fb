import { isDeepStrictEqual } from "node:util";
import type { Catalogue, Library } from "@skillberth/library";
import { messageOf, SkillberthError } from "@skillberth/schema";
import { remarkOf, remarkOn } from "../steps/wording.js";
import type { Remark } from "../wire.js";

interface Outcome {
  causes: string[];
  remarks: Remark[];
}

/** What the board works around. Each is shown on every page, for as long as it lasts. */
export class Faults {
  readonly #bySteps = new Map<string, Outcome>();
  #ofReading: readonly string[] = [];
  /** The library keeps its warnings for good, so those about these would outlast their mending. */
  readonly #everyCause = new Set<string>();

  constructor(
    private readonly library: Library,
    private readonly onChange: () => void,
  ) {}

  get remarks(): Remark[] {
    const ofSteps = [...this.#bySteps.values()];
    const told = ofSteps.flatMap(({ causes }) => causes);
    const warnings = [
      ...notAbout([...this.#everyCause], this.library.warnings),
      // A step says the same with its buttons.
      ...notAbout(told, this.#ofReading),
    ];
    const all = [
      ...warnings.map((warning) => remarkOf(warning)),
      ...ofSteps.flatMap(({ remarks }) => remarks),
    ];
    return [...new Map(all.map((remark) => [remark.text, remark])).values()];
  }

  noteReading({ warnings }: Catalogue): void {
    this.#ofReading = warnings;
    for (const warning of warnings) this.#everyCause.add(warning);
  }

  /** What `step` throws, or returns as a list of warnings, replaces what it gave before. */
  async attempt(name: string, step: () => unknown): Promise<void> {
    const outcome = await outcomeOf(step);
    for (const cause of outcome.causes) this.#everyCause.add(cause);
    if (!isDeepStrictEqual(outcome.remarks, this.#bySteps.get(name)?.remarks ?? []))
      this.onChange();
    this.#bySteps.set(name, outcome);
  }
}

async function outcomeOf(step: () => unknown): Promise<Outcome> {
  try {
    const result = await step();
    const causes: string[] = Array.isArray(result) ? result : [];
    return { causes, remarks: causes.map((cause) => remarkOf(cause)) };
  } catch (error) {
    const remark = error instanceof SkillberthError ? remarkOn(error) : remarkOf(messageOf(error));
    return { causes: [messageOf(error)], remarks: [remark] };
  }
}

function notAbout(causes: readonly string[], warnings: readonly string[]): string[] {
  return warnings.filter((warning) => !causes.some((cause) => warning.includes(cause)));
}
