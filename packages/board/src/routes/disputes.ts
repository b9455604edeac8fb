import type { PlanOptions } from "@skillberth/install";
import { unsafe } from "@skillberth/schema";
import type { Workspace } from "@skillberth/workspace";
import type { Input } from "../http/input.js";
import { displayPath } from "../steps/paths.js";
import { DetailedError } from "../steps/wording.js";
import type { Dispute } from "../wire.js";

/** The conflicts that planning meets, in every edited copy, and the choices that a form made. */
export class Disputes {
  readonly #met = new Map<string, Dispute>();
  #isOpen = false;

  constructor(
    private readonly workspace: Workspace,
    private readonly input: Input,
  ) {}

  readonly settle: PlanOptions["settle"] = (dispute, folder) => {
    const { id } = dispute;
    const places = new Set(this.#met.get(id)?.places).add(displayPath(this.workspace, folder));
    this.#met.set(id, { ...dispute, places: [...places] });
    const choice = this.input.optionalChoice(`settle-${id}`, ["local", "incoming", "both"]);
    if (choice || this.input.optionalText("prefer")) return choice;
    // Planning would stop at an open one, and never come to the next copy.
    this.#isOpen = true;
    return "local";
  };

  /** Until this passes, the plan rests on choices that nobody made. */
  assertSettled(): void {
    if (!this.#isOpen) return;
    const message = "The skill was changed both here and at its source.";
    const hint = "Choose for each conflict. The rest is merged, and a backup is kept.";
    throw new DetailedError(unsafe("merge-conflict", message, hint), {
      disputes: [...this.#met.values()],
    });
  }
}
