import { type IconNode, X } from "lucide";
import type { ComponentChildren, VNode } from "preact";
import type { Done, Problem, Step, Warning } from "../../src/wire.js";
import { useAction } from "../core/resource.js";
import { Store, useStore } from "../core/store.js";
import { Icon } from "./icon.js";
import { Notice } from "./states.js";
import { Steps, WarningLine } from "./steps.js";

interface Toast {
  tone: "good" | "warn" | "bad";
  lines: Warning[];
  steps?: Step[];
}

const SHOWN_MS = 5000;
const toasts = new Store<Toast[]>([]);

/** Good news goes by itself, unless it has a button. Anything else stays until it is dismissed. */
function show(toast: Toast): void {
  toasts.set([...toasts.value.filter(({ tone }) => tone !== "good"), toast]);
  if (toast.tone === "good" && !toast.steps?.length) setTimeout(() => dismiss(toast), SHOWN_MS);
}

function dismiss(toast: Toast): void {
  toasts.set(toasts.value.filter((other) => other !== toast));
}

export function report({ message, warnings, steps }: Done): void {
  const lines = [message, ...warnings].filter(Boolean);
  if (lines.length > 0) show({ tone: warnings.length > 0 ? "warn" : "good", lines, steps });
}

function reportProblem({ message, hint, steps }: Problem): void {
  show({ tone: "bad", lines: [message, hint], steps });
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

/** Once a step is taken, what offered it would go on telling of a problem that is settled. */
export function dismissOffering(step: Step): void {
  const isAbout = (line: Warning): boolean => typeof line !== "string" && line.steps.includes(step);
  const rest = toasts.value.filter(({ steps }) => !steps?.includes(step));
  for (const toast of rest) toast.lines = toast.lines.filter((line) => !isAbout(line));
  toasts.set(rest);
}

export function Toasts(): VNode {
  return (
    <div class="toasts" aria-live="polite">
      {useStore(toasts).map((toast) => (
        <Notice
          key={toast}
          tone={toast.tone}
          actions={
            <>
              <Steps of={toast.steps} />
              <button
                type="button"
                class="button bare"
                aria-label="Dismiss"
                onClick={() => dismiss(toast)}
              >
                <Icon of={X} />
              </button>
            </>
          }
        >
          {toast.lines.map((line) => (
            <WarningLine key={JSON.stringify(line)} of={line} />
          ))}
        </Notice>
      ))}
    </div>
  );
}
