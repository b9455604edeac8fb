import { CircleCheck, Lock } from "lucide";
import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Detail, Diagnostic, Saved } from "../../../src/wire.js";
import { api } from "../../core/api.js";
import { useAction } from "../../core/resource.js";
import { skillPath, useRoute } from "../../core/router.js";
import { type Draft, useDraft } from "../../editor/draft.js";
import { Editor } from "../../editor/editor.js";
import { openFile } from "../../editor/unsaved.js";
import { Badge } from "../../parts/badges.js";
import { Icon } from "../../parts/icon.js";
import type { Mark } from "../../parts/marks.js";
import { Failure, Notice } from "../../parts/states.js";
import { Plain } from "../../parts/text.js";
import { report } from "../../parts/toasts.js";
import { type Conflict, ConflictPanel } from "./conflict.js";
import { Diagnostics } from "./diagnostics.js";

interface Stored {
  text: string;
  /** Null when there is no such file. */
  hash: string | null;
}

const TYPING_PAUSE_MS = 200;

export function TextFile(props: {
  skill: Detail;
  path: string;
  stored: Stored;
  marks: Mark[];
}): VNode {
  const { skill, path, marks } = props;
  const { id, editable } = skill;
  const [stored, setStored] = useStored(props.stored);
  const [kept, setDraft] = useDraft(skill.place, path);
  const draft = editable ? kept : null;
  const [conflict, setConflict] = useState<Conflict | null>(null);
  // With the file that it started from, so that bringing it back can meet a conflict again.
  const [putAside, setPutAside] = useState<Draft | null>(null);
  const [profile, setProfile] = useState("lenient");
  const { busy, problem, run } = useAction();
  const text = draft?.text ?? stored.text;
  const diagnostics = useValidation(skill, { path, text, profile });
  const latest = useRef(draft);
  latest.current = draft;

  const edit = (edited: string): void => {
    const start = latest.current ?? { base: stored.text, seen: stored.hash };
    const isUntouched = edited === stored.text && start.seen === stored.hash;
    latest.current = isUntouched ? null : { ...start, text: edited };
    setDraft(latest.current);
  };
  const save = (sent: Draft | null = latest.current): Promise<void> =>
    run(async () => {
      if (!sent) return;
      const saved = await api<Saved>(skillPath(id, "file"), { path, ...sent }, "PUT");
      setConflict(saved.status === "conflict" ? saved : null);
      if (saved.status === "conflict") return;
      // What was typed while the save was under way is still a draft.
      const typed = latest.current?.text ?? sent.text;
      setPutAside(null);
      setStored({ text: sent.text, hash: saved.hash });
      setDraft(typed === sent.text ? null : { text: typed, base: sent.text, seen: saved.hash });
      report({ message: `Saved ${path}.`, warnings: [] });
    });
  const settle = (next: Draft | null): void => {
    setConflict(null);
    setPutAside(latest.current);
    setDraft(next);
  };
  useLayoutEffect(() => {
    openFile.set(editable ? `${skill.place}/${path}` : null);
    return () => openFile.set(null);
  }, [skill.place, path, editable]);
  useSaveShortcut(() => editable && save());

  return (
    <div class="stack">
      <Failure problem={problem} />
      {conflict && draft && <ConflictPanel {...{ conflict, draft, settle, save }} />}
      {!conflict && draft && draft.seen !== stored.hash && (
        <Notice tone="warn">
          This file has changed on disk since you began. Saving will show both versions, and lose
          neither.
        </Notice>
      )}
      <section class="card sheet">
        <header>
          <code class="path">
            <Plain text={path} />
          </code>
          {draft && <Badge tone="warn">Unsaved</Badge>}
          {stored.hash === null && <Badge tone="info">Not on disk</Badge>}
          {editable ? (
            <div class="actions">
              <select
                aria-label="Validation profile"
                title="The rules to validate by"
                value={profile}
                onChange={(event) => setProfile(event.currentTarget.value)}
              >
                {skill.profiles.map((name) => (
                  <option key={name}>{name}</option>
                ))}
              </select>
              {putAside && (
                <button type="button" class="button" onClick={() => settle(putAside)}>
                  Bring my edit back
                </button>
              )}
              <button type="button" class="button" disabled={!draft} onClick={() => settle(null)}>
                Discard
              </button>
              <button
                type="button"
                class="button primary"
                disabled={!draft}
                aria-busy={busy}
                title="Ctrl+S"
                onClick={() => save()}
              >
                Save
              </button>
            </div>
          ) : (
            <span class="actions faint" title="Only skills that were written here are edited here">
              <Icon of={Lock} /> Read-only
            </span>
          )}
        </header>
        <Editor
          {...{ path, text, diagnostics }}
          marks={draft ? null : marks}
          readOnly={!editable}
          line={Number(useRoute().query.line) || undefined}
          onChange={edit}
        />
        <footer aria-live="polite">
          <Diagnostics id={id} of={diagnostics} />
          {diagnostics.length === 0 && (
            <p class="all-clear good">
              <Icon of={CircleCheck} /> Valid by the {profile} profile
            </p>
          )}
        </footer>
      </section>
    </div>
  );
}

/** The file as fetched, or as just saved until the fetch catches up. */
function useStored(fetched: Stored): [Stored, (saved: Stored) => void] {
  const [saved, setSaved] = useState<Stored | null>(null);
  useEffect(() => setSaved(null), [fetched.hash]);
  return [saved ?? fetched, setSaved];
}

function useValidation(
  skill: Detail,
  edit: { path: string; text: string; profile: string },
): Diagnostic[] {
  const [diagnostics, setDiagnostics] = useState(skill.diagnostics);
  useEffect(() => {
    let isCurrent = true;
    const validate = async (): Promise<void> => {
      // If it cannot be asked, saving will say why.
      const found = await api<Diagnostic[]>(skillPath(skill.id, "validate"), edit).catch(
        () => null,
      );
      if (found && isCurrent) setDiagnostics(found);
    };
    const timer = setTimeout(validate, TYPING_PAUSE_MS);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [edit.text, edit.profile, skill.digest]);
  return diagnostics;
}

function useSaveShortcut(save: () => unknown): void {
  const latest = useRef(save);
  latest.current = save;
  useEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      latest.current();
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
}
