import type { VNode } from "preact";
import type { Question, Step } from "../../src/wire.js";
import { Store, useStore } from "../core/store.js";

/** The open question. It is kept apart from its button, which may be gone before it is answered. */
export const asked = new Store<(Question & { label: string }) | null>(null);
export const isReadOnly = new Store(false);

/** Those that repeat a request are left to the dialog that made it. */
export function Steps({ of = [] }: { of?: readonly Step[] }): VNode {
  const mayAct = !useStore(isReadOnly);
  const buttons = of.map((step) => {
    const { label } = step;
    if ("href" in step)
      return (
        <a key={label} class="button" href={step.href}>
          {label}
        </a>
      );
    return (
      "ask" in step &&
      mayAct && (
        <button
          key={label}
          type="button"
          class={step.ask.danger ? "button wary" : "button"}
          onClick={() => asked.set({ ...step.ask, label })}
        >
          {label}
        </button>
      )
    );
  });
  return <>{buttons}</>;
}
