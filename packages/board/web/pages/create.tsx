import { Plus } from "lucide";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Summary } from "../../src/wire.js";
import { capitalised } from "../core/words.js";
import { Choice, Dialog, ScopeField } from "../parts/dialog.js";
import { Flag } from "../parts/flag.js";
import { Icon } from "../parts/icon.js";
import { act } from "../parts/question.js";

export function CreateButton({ summary }: { summary: Summary }): VNode | null {
  const [open, setOpen] = useState(false);
  if (summary.readOnly) return null;
  return (
    <>
      <button type="button" class="button primary" onClick={() => setOpen(true)}>
        <Icon of={Plus} />
        New skill
      </button>
      {open && (
        <Dialog title="New skill" confirm="Create" submit={create} onClose={() => setOpen(false)}>
          <label class="field">
            Name
            <input name="name" required placeholder="release-notes" autocomplete="off" />
          </label>
          <label class="field">
            Description
            <textarea
              name="description"
              rows={2}
              placeholder="What it does, and when an agent should use it"
            />
          </label>
          <fieldset class="tiles">
            <legend>Type</legend>
            {summary.types.map((type) => (
              <Choice key={type} name="type" value={type} chosen={type === "skill"}>
                <Flag type={type} /> {capitalised(type)}
              </Choice>
            ))}
          </fieldset>
          <div class="columns">
            <label class="field">
              Template
              <input name="template" placeholder="The type's own" autocomplete="off" />
            </label>
            <ScopeField scopes={summary.scopes} />
          </div>
          <Choice
            type="checkbox"
            name="portable"
            value="yes"
            hint="Keeps to the keys of the Agent Skills specification."
          >
            Portable header
          </Choice>
        </Dialog>
      )}
    </>
  );
}

function create(form: FormData): Promise<void> {
  return act("/create", Object.fromEntries(form));
}
