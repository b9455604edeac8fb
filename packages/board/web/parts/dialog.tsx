import type { ComponentChildren, VNode } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Asking, Dispute, Field, Step } from "../../src/wire.js";
import { useAction } from "../core/resource.js";
import { Disputes } from "./disputes.js";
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
  const isRepeat = (step: Step): step is Asking => "repeat" in step;
  const repeats = problem?.steps?.filter(isRepeat) ?? [];
  const others = problem?.steps?.filter((step) => !isRepeat(step));
  // What was chosen after one failure still holds after the next.
  const answers = useRef<Record<string, string>>({}).current;
  const ownFields = useRef<Set<string>>(null);
  const addedFieldsOf = ({ ask: { fields = [] } }: Asking): Field[] =>
    fields.filter(({ name }) => !ownFields.current?.has(name));
  const close = (): void => dialog.current?.close();
  useLayoutEffect(() => dialog.current?.showModal(), []);

  const send = (element: HTMLFormElement, chosen?: Asking): void => {
    const form = new FormData(element);
    Object.assign(answers, chosen?.repeat);
    ownFields.current ??= new Set(form.keys());
    for (const { name } of repeats.flatMap(addedFieldsOf)) {
      if (form.get(name)) answers[name] = `${form.get(name)}`;
      else form.delete(name);
    }
    for (const [name, value] of Object.entries(answers)) form.set(name, value);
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
        <Failure problem={problem && { ...problem, steps: others }} />
        {repeats.map((step) => (
          <div key={step.label} class="actions retry">
            {addedFieldsOf(step).map((field) => (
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
