import type { VNode } from "preact";
import type { Done } from "../../src/wire.js";
import { api, problemOf } from "../core/api.js";
import { navigate } from "../core/router.js";
import { Store, useStore } from "../core/store.js";
import { moveDrafts } from "../editor/draft.js";
import { Dialog, TextField } from "./dialog.js";
import { asked } from "./steps.js";
import { Plain } from "./text.js";
import { report } from "./toasts.js";

/** Counts what the user has had done, for the pages that do not follow the disk. */
export const acts = new Store(0);

/** Has the server do something, and goes on as it says. */
export async function act(path: string, body: object): Promise<void> {
  const done = await api<Done>(path, body).catch((error): Done => {
    const { code, message, hint } = problemOf(error);
    if (code !== "digest-mismatch") throw error;
    // The dialog must not stay open over bytes that nobody has read yet.
    return { message, warnings: [hint] };
  });
  report(done);
  if (done.moved) moveDrafts(done.moved);
  if (done.href) navigate(done.href);
  else acts.set(acts.value + 1);
}

export function OpenQuestion(): VNode | null {
  const question = useStore(asked);
  if (!question) return null;
  const { label, title, text, path, body, field, danger } = question;
  return (
    <Dialog
      key={title}
      {...{ title, danger }}
      confirm={label}
      submit={(form) => act(path, { ...body, ...Object.fromEntries(form) })}
      onClose={() => asked.value === question && asked.set(null)}
    >
      <p>
        <Plain text={text} />
      </p>
      {field && <TextField {...field} />}
    </Dialog>
  );
}
