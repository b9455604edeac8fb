import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Saved } from "../../../src/wire.js";
import type { Draft } from "../../editor/draft.js";
import { Diff } from "../../parts/diff.js";
import { Notice } from "../../parts/states.js";

export type Conflict = Extract<Saved, { status: "conflict" }>;

/** A save that met a change on disk: both versions, and the ways to settle them. */
export function ConflictPanel(props: {
  conflict: Conflict;
  draft: Draft;
  settle(draft: Draft | null): void;
  save(draft: Draft): void;
}): VNode {
  const { conflict, draft, settle, save } = props;
  const onDisk = { base: conflict.text ?? "", seen: conflict.hash };
  const { merge } = conflict;
  // The merge was made from the text that was sent, so it would drop anything typed since.
  const sent = useMemo(() => draft.text, [conflict]);
  return (
    <section class="card conflict" aria-label="Conflict">
      <Notice
        tone="bad"
        actions={
          <>
            <button type="button" class="button" onClick={() => settle(null)}>
              Take the disk's
            </button>
            <button
              type="button"
              class="button"
              onClick={() => save({ ...onDisk, text: draft.text })}
            >
              Overwrite with mine
            </button>
            <button
              type="button"
              class="button primary"
              disabled={draft.text !== sent}
              onClick={() => settle({ ...onDisk, text: merge.text })}
            >
              Merge both
            </button>
          </>
        }
      >
        <p class="strong">
          Not saved: this file was {conflict.hash === null ? "deleted" : "changed"} on disk while
          you edited it.
        </p>
        <p>
          {merge.clean
            ? "The two changes touch different lines, so they merge cleanly."
            : "Both changed the same lines. Merging keeps both, between markers, for you to settle."}
        </p>
      </Notice>
      <Diff hunks={conflict.hunks} sides={["On disk", "Yours"]} />
    </section>
  );
}
