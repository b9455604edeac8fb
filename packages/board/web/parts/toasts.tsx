import { type IconNode, X } from "lucide";
import type { ComponentChildren, VNode } from "preact";
import type { Done, Problem } from "../../src/wire.js";
import { useAction } from "../core/resource.js";
import { Store, useStore } from "../core/store.js";
import { Icon } from "./icon.js";
import { Notice } from "./states.js";
import { Message } from "./text.js";

interface Toast {
  tone: "good" | "warn" | "bad";
  lines: string[];
}

const SHOWN_MS = 5000;
const toasts = new Store<Toast[]>([]);

/** Good news goes by itself. Anything else stays until it is dismissed. */
function show(toast: Toast): void {
  toasts.set([...toasts.value.filter(({ tone }) => tone !== "good"), toast]);
  if (toast.tone === "good") setTimeout(() => dismiss(toast), SHOWN_MS);
}

function dismiss(toast: Toast): void {
  toasts.set(toasts.value.filter((other) => other !== toast));
}

export function report({ message, warnings }: Done): void {
  show({ tone: warnings.length > 0 ? "warn" : "good", lines: [message, ...warnings] });
}

function reportProblem({ message, hint }: Problem): void {
  show({ tone: "bad", lines: [message, hint] });
}

/** A button that does one thing, and reports how it went. */
export function ActionButton(props: {
  icon: IconNode;
  title?: string;
  act(): Promise<Done>;
  children: ComponentChildren;
}): VNode {
  const { busy, run } = useAction(reportProblem);
  return (
    <button
      type="button"
      class="button"
      title={props.title}
      aria-busy={busy}
      onClick={() => run(() => props.act().then(report))}
    >
      <Icon of={props.icon} />
      {props.children}
    </button>
  );
}

export function Toasts(): VNode {
  return (
    <div class="toasts" aria-live="polite">
      {useStore(toasts).map((toast) => (
        <Notice
          key={toast}
          tone={toast.tone}
          actions={
            <button
              type="button"
              class="button bare"
              aria-label="Dismiss"
              onClick={() => dismiss(toast)}
            >
              <Icon of={X} />
            </button>
          }
        >
          {toast.lines.map((line) => (
            <p key={line}>
              <Message text={line} />
            </p>
          ))}
        </Notice>
      ))}
    </div>
  );
}
