import type { VNode } from "preact";
import type { Asking, Step, Warning } from "../../src/wire.js";
import { Store, useStore } from "../core/store.js";
import { Message } from "./text.js";

/** The open question. It is kept apart from its button, which may be gone before it is answered. */
export const asked = new Store<Asking | null>(null);
export const isReadOnly = new Store(false);

export function Steps({ of = [] }: { of?: readonly Step[] }): VNode {
  const mayAct = !useStore(isReadOnly);
  const buttons = of.map((step) =>
    "href" in step ? (
      <a key={step.label} class="button" href={step.href}>
        {step.label}
      </a>
    ) : (
      mayAct && (
        <button
          key={step.label}
          type="button"
          class={step.ask.danger ? "button wary" : "button"}
          onClick={() => asked.set(step)}
        >
          {step.label}
        </button>
      )
    ),
  );
  return <>{buttons}</>;
}

/** A warning, followed by the buttons that it names. */
export function WarningLine({ of }: { of: Warning }): VNode {
  const { text, steps } = typeof of === "string" ? { text: of, steps: [] } : of;
  return (
    <p class="remark">
      <span>
        <Message text={text} />
      </span>
      <Steps of={steps} />
    </p>
  );
}
