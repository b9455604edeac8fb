import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Listing } from "../../src/wire.js";
import { saveDownload } from "../core/api.js";
import { useResource } from "../core/resource.js";
import { skillPath, withQuery } from "../core/router.js";
import { Store, useStore } from "../core/store.js";
import { Dialog } from "../parts/dialog.js";
import { Notice } from "../parts/states.js";
import { Plain } from "../parts/text.js";
import { drafts, type KeptDraft, keepDraft } from "./draft.js";

/** The file in the editor, as `place/path`. */
export const openFile = new Store<string | null>(null);

/** Offers back every unsaved edit that is not on the screen. */
export function UnsavedEdits(): VNode {
  const open = useStore(openFile);
  const notices = [...useStore(drafts)]
    .filter(([, { place, path }]) => `${place}/${path}` !== open)
    .map(([key, draft]) => <Unsaved key={key} draft={draft} />);
  return <>{notices}</>;
}

function Unsaved({ draft }: { draft: KeptDraft }): VNode | null {
  const { place, path, text } = draft;
  const { data } = useResource<Listing>(withQuery("/skills", { place, from: "own" }));
  const [isShown, setShown] = useState(false);
  if (!data) return null;
  const [skill] = data.rows;
  const actions = (
    <>
      {skill && (
        <a class="button" href={skillPath(skill.id, "files", { file: path })}>
          Go on editing
        </a>
      )}
      <button type="button" class="button" onClick={() => setShown(true)}>
        Show the edit
      </button>
    </>
  );
  return (
    <>
      <Notice tone={skill ? "info" : "warn"} actions={actions}>
        <Plain
          text={`Your edit of ${place}/${path} is not saved${skill ? "" : ", and that skill is gone"}.`}
        />
      </Notice>
      {isShown && (
        <Dialog
          title={`Unsaved edit of ${path}`}
          confirm="Discard it"
          danger
          submit={async () => keepDraft(place, path, null)}
          onClose={() => setShown(false)}
        >
          <textarea aria-label="Your text" class="draft" readOnly rows={14} value={text} />
          <button
            type="button"
            class="button"
            onClick={() => saveDownload(new Response(text), path.split("/").at(-1) ?? path)}
          >
            Download
          </button>
        </Dialog>
      )}
    </>
  );
}
