import type { VNode } from "preact";
import type { Done } from "../../src/wire.js";
import { perform, problemOf } from "../core/api.js";
import { allowNetwork } from "../core/network.js";
import { navigate } from "../core/router.js";
import { Store, useStore } from "../core/store.js";
import { moveDrafts } from "../editor/draft.js";
import { Dialog, FormField } from "./dialog.js";
import { asked } from "./steps.js";
import { Plain } from "./text.js";
import { dismissOffering, report } from "./toasts.js";

/** Counts what the user has had done, for the pages that do not follow the disk. */
export const acts = new Store(0);

/** Has the server do something, and goes on as it says. */
export async function act(path: string, body: object): Promise<void> {
  const done = await perform(path, body).catch((error): Done => {
    const { code, message, hint } = problemOf(error);
    if (code !== "digest-mismatch") throw error;
    // The dialog must not stay open over bytes that nobody has read yet.
    return { message, warnings: [hint] };
  });
  report(done);
  if (done.moved) moveDrafts(done.moved);
  if (done.opened) allowNetwork(done.opened);
  if (done.follow) asked.set(done.follow);
  if (done.href) navigate(done.href);
  else acts.set(acts.value + 1);
}

export function OpenQuestion(): VNode | null {
  const question = useStore(asked);
  if (!question) return null;
  const { title, text, path, body, fields = [], danger } = question.ask;
  const submit = async (form: FormData): Promise<void> => {
    await act(path, { ...body, ...Object.fromEntries(form) });
    dismissOffering(question);
  };
  return (
    <Dialog
      key={title}
      {...{ title, danger }}
      confirm={question.label}
      submit={submit}
      onClose={() => asked.value === question && asked.set(null)}
    >
      <p>
        <Plain text={text} />
      </p>
      {fields.map((field) => (
        <FormField key={field.name} {...field} />
      ))}
    </Dialog>
  );
}
