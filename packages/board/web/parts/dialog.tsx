import type { ComponentChildren, VNode } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Asking, Dispute, Field } from "../../src/wire.js";
import { useAction } from "../core/resource.js";
import { Disputes } from "./disputes.js";
import { useRetries } from "./retries.js";
import { Failure } from "./states.js";
import { Plain } from "./text.js";

interface Props {
  title: string;
  confirm: string;
  danger?: boolean;
  submit(form: FormData): Promise<unknown>;
  onClose(): void;
  children: ComponentChildren;
}

/** A modal form. It closes once `submit` succeeds. If that fails, it shows why, and the ways on. */
export function Dialog({ title, confirm, danger, submit, onClose, children }: Props): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const heading = useId();
  const [disputes, setDisputes] = useState<Dispute[]>([]);
  const { busy, problem, run } = useAction(
    (failed) => failed.disputes && setDisputes(failed.disputes),
  );
  const retries = useRetries(problem?.steps);
  const close = (): void => dialog.current?.close();
  useLayoutEffect(() => dialog.current?.showModal(), []);
  // In a tall form it would lie out of sight, and the button would seem to do nothing.
  useLayoutEffect(() => {
    dialog.current?.querySelector("[role=alert]")?.scrollIntoView({ block: "center" });
  }, [problem]);

  const send = (element: HTMLFormElement, chosen?: Asking): void => {
    const form = retries.complete(new FormData(element), chosen);
    void run(() => submit(form).then(close));
  };
  return (
    <dialog
      ref={dialog}
      class={disputes.length > 0 ? "wide" : ""}
      aria-labelledby={heading}
      onClose={onClose}
      // A link may lead to the page that lies behind.
      onClickCapture={({ target }) => (target as Element).closest("a") && close()}
    >
      <form
        class="stack"
        onSubmit={(event) => {
          event.preventDefault();
          send(event.currentTarget);
        }}
      >
        <h2 id={heading}>
          <Plain text={title} />
        </h2>
        {children}
        {retries.answered.map((field) => (
          <FormField key={field.name} {...field} optional />
        ))}
        <Failure problem={problem && { ...problem, steps: retries.others }} />
        {retries.offered.map(({ step, fields }) => (
          <div key={step.label} class="actions retry">
            {fields.map((field) => (
              <FormField key={field.name} {...field} optional />
            ))}
            <button
              type="button"
              class="button"
              onClick={(event) => send(event.currentTarget.form as HTMLFormElement, step)}
            >
              {step.label}
            </button>
          </div>
        ))}
        <Disputes of={disputes} />
        <div class="actions end">
          <button type="button" class="button" onClick={close}>
            Cancel
          </button>
          <button type="submit" class={`button ${danger ? "danger" : "primary"}`} aria-busy={busy}>
            {confirm}
          </button>
        </div>
      </form>
    </dialog>
  );
}

export function FormField({ name, label, value, optional, isTick }: Field): VNode {
  if (isTick) {
    return (
      <Choice type="checkbox" name={name} value="yes">
        {label}
      </Choice>
    );
  }
  return (
    <label class="field">
      {label}
      <input name={name} defaultValue={value} required={!optional} autocomplete="off" />
    </label>
  );
}

export function Choice(props: {
  name: string;
  value: string;
  type?: "radio" | "checkbox";
  chosen?: boolean;
  required?: boolean;
  hint?: ComponentChildren;
  children: ComponentChildren;
}): VNode {
  const { name, value, type = "radio", chosen, required } = props;
  return (
    <label class="choice">
      <input {...{ name, value, required }} type={type as "radio"} defaultChecked={chosen} />
      <span>
        {props.children}
        {props.hint && <small>{props.hint}</small>}
      </span>
    </label>
  );
}

export function ScopeField({ scopes }: { scopes: string[] }): VNode {
  return (
    <label class="field">
      Scope
      <select name="scope">
        {scopes.map((scope) => (
          <option key={scope} value={scope}>
            {scope === "project" ? "This project" : "All my projects"}
          </option>
        ))}
      </select>
    </label>
  );
}
