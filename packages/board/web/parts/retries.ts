// A form that has failed is sent again with what it lacked. Each answer holds for later attempts.
import { useRef } from "preact/hooks";
import type { Asking, Field, Step } from "../../src/wire.js";

interface Retries {
  /** The steps that repeat the request, each with the fields that it adds to the form. */
  offered: { step: Asking; fields: Field[] }[];
  /** The steps that lead elsewhere. */
  others: Step[];
  /** What earlier failures asked for. It stays in sight, to be corrected. */
  answered: Field[];
  /** The form as it is to be sent. */
  complete(form: FormData, chosen?: Asking): FormData;
}

export function useRetries(steps: readonly Step[] = []): Retries {
  const choices = useRef<Record<string, string>>({}).current;
  const typed = useRef(new Map<string, Field>()).current;
  const ownNames = useRef<Set<string>>(null);

  const offered = steps.filter(isRepeat).map((step) => {
    const added = (step.ask.fields ?? []).filter(({ name }) => !ownNames.current?.has(name));
    return { step, fields: added.map((field) => typed.get(field.name) ?? field) };
  });
  const asked = offered.flatMap(({ fields }) => fields);
  const answered = [...typed.values()].filter((field) => !asked.includes(field));

  const complete: Retries["complete"] = (form, chosen) => {
    ownNames.current ??= new Set(form.keys());
    for (const field of [...answered, ...asked]) {
      const value = `${form.get(field.name) ?? ""}`;
      if (value) typed.set(field.name, { ...field, value });
      else for (const holder of [typed, form]) holder.delete(field.name);
    }
    Object.assign(choices, chosen?.repeat);
    for (const [name, value] of Object.entries(choices)) form.set(name, value);
    return form;
  };
  return { offered, others: steps.filter((step) => !isRepeat(step)), answered, complete };
}

function isRepeat(step: Step): step is Asking {
  return "repeat" in step;
}
