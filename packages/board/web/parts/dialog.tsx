import type { ComponentChildren, VNode } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import type { Problem } from "../../src/wire.js";
import { useAction } from "../core/resource.js";
import { Failure } from "./states.js";
import { Plain } from "./text.js";

interface Props {
  title: string;
  confirm: string;
  danger?: boolean;
  submit(form: FormData): Promise<unknown>;
  onProblem?(problem: Problem): void;
  onClose(): void;
  children: ComponentChildren;
}

/** A modal form. It closes once `submit` succeeds, and shows why if that fails. */
export function Dialog({
  title,
  confirm,
  danger,
  submit,
  onProblem,
  onClose,
  children,
}: Props): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const heading = useId();
  const { busy, problem, run } = useAction(onProblem);
  const close = (): void => dialog.current?.close();
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} aria-labelledby={heading} onClose={onClose}>
      <form
        class="stack"
        onSubmit={(event) => {
          event.preventDefault();
          const form = new FormData(event.currentTarget);
          void run(() => submit(form).then(close));
        }}
      >
        <h2 id={heading}>
          <Plain text={title} />
        </h2>
        {children}
        <Failure problem={problem} />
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
