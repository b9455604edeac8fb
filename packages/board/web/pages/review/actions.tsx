import { Ban, Download, type IconNode, ShieldCheck, Undo2 } from "lucide";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Done, Review, Subject, Summary } from "../../../src/wire.js";
import { api } from "../../core/api.js";
import { moment } from "../../core/words.js";
import { Choice, Dialog } from "../../parts/dialog.js";
import { Icon } from "../../parts/icon.js";
import { Plain } from "../../parts/text.js";
import { report } from "../../parts/toasts.js";

interface Props {
  review: Review;
  subject: Subject;
  summary: Summary;
  reread(): void;
}

interface FormProps extends Props {
  /** Sends a step for the very digest that is on the screen. */
  send(step: string, fields: object): Promise<void>;
  onClose(): void;
}

const VERBS = { source: "Install", update: "Update", locked: "Restore" };

export function Actions(props: Props): VNode | null {
  const { review, subject, summary, reread } = props;
  const { decision, installed, backups } = review;
  const [open, setOpen] = useState<{ Form(step: FormProps): VNode } | null>(null);
  if (summary.readOnly) return null;

  const send: FormProps["send"] = async (step, fields) => {
    report(
      await api<Done>(`/review/${step}`, { ...subject, ...fields, digest: review.report.digest }),
    );
    reread();
  };
  const button = (
    label: string,
    icon: IconNode,
    Form: (step: FormProps) => VNode,
    look = "",
    why?: string,
  ): VNode => (
    <button
      type="button"
      class={`button ${look}`}
      disabled={why !== undefined}
      title={why}
      onClick={() => setOpen({ Form })}
    >
      <Icon of={icon} />
      {label}
    </button>
  );
  const mayApprove = decision.approvable || (decision.allowed && !decision.review);
  const refusal = decision.allowed ? undefined : decision.reason;
  return (
    <div class="actions">
      {backups.length > 0 && button("Roll back", Undo2, RollBack)}
      {decision.class !== "blacklisted" && button("Block", Ban, Block, "wary")}
      {mayApprove && button("Approve", ShieldCheck, Approve, decision.allowed ? "" : "primary")}
      {!installed &&
        button(VERBS[subject.kind], Download, Apply, decision.allowed ? "primary" : "", refusal)}
      {open && <open.Form {...props} send={send} onClose={() => setOpen(null)} />}
    </div>
  );
}

function Approve({ review, subject, send, onClose }: FormProps): VNode {
  const submit = (form: FormData): Promise<void> =>
    send("approve", { ...Object.fromEntries(form), accept: form.getAll("accept") });
  return (
    <Dialog
      title={`Approve ${review.name}`}
      confirm="Approve these bytes"
      submit={submit}
      onClose={onClose}
    >
      <p>
        The review is recorded for {subject.scope === "user" ? "you" : "this project"}, and covers
        only <code class="digest">{review.report.digest}</code>
      </p>
      <Reason placeholder="What you checked, and why it is safe" />
      {review.decision.unaccepted.length > 0 && (
        <fieldset>
          <legend>Blocking findings that you accept</legend>
          {review.decision.unaccepted.map((rule) => (
            <Choice
              key={rule}
              type="checkbox"
              name="accept"
              value={rule}
              required
              hint={
                <Plain
                  text={review.report.findings.find((one) => one.rule === rule)?.message ?? ""}
                />
              }
            >
              <Plain text={rule} />
            </Choice>
          ))}
        </fieldset>
      )}
      <label class="field">
        Last day that it counts (optional)
        <input type="date" name="expires" />
      </label>
    </Dialog>
  );
}

function Block({ review, send, onClose }: FormProps): VNode {
  return (
    <Dialog
      title={`Block ${review.name}`}
      confirm="Add to the blacklist"
      danger
      submit={(form) => send("block", Object.fromEntries(form))}
      onClose={onClose}
    >
      <Reason placeholder="What is wrong with it" />
      <fieldset>
        <legend>What to block</legend>
        <Choice name="reach" value="bytes" chosen hint="Other versions stay as they are.">
          These exact bytes
        </Choice>
        <Choice
          name="reach"
          value="copies"
          hint="Also renamed and lightly edited copies, which can include its other versions."
        >
          These bytes and their look-alikes
        </Choice>
        <Choice name="reach" value="name" hint="Whatever its content or source.">
          Every skill of this name
        </Choice>
      </fieldset>
    </Dialog>
  );
}

function Apply({ review, subject, summary, send, onClose }: FormProps): VNode {
  const [hasConflict, setHasConflict] = useState(false);
  const verb = VERBS[subject.kind];
  const submit = (form: FormData): Promise<void> =>
    send("apply", { ...Object.fromEntries(form), agents: form.getAll("agents") });
  return (
    <Dialog
      title={`${verb} ${review.name}`}
      confirm={verb}
      submit={submit}
      onClose={onClose}
      onProblem={({ code }) => code === "merge-conflict" && setHasConflict(true)}
    >
      <p>
        Agents will find the bytes that you were shown, and any skills that these depend on if
        policy allows them.
        {subject.kind === "update" &&
          " Local edits are merged, and the present version is kept for rolling back."}
      </p>
      {subject.kind === "source" && summary.agents.length > 0 && (
        <fieldset>
          <legend>Agents (with none ticked, the usual ones)</legend>
          {summary.agents.map((agent) => (
            <Choice key={agent} type="checkbox" name="agents" value={agent}>
              {agent}
            </Choice>
          ))}
        </fieldset>
      )}
      {hasConflict && (
        <fieldset>
          <legend>Where both changed the same lines</legend>
          <Choice name="prefer" value="local" required>
            Keep my lines
          </Choice>
          <Choice name="prefer" value="incoming">
            Take the incoming lines
          </Choice>
        </fieldset>
      )}
    </Dialog>
  );
}

function RollBack({ review, subject, send, onClose }: FormProps): VNode {
  const name = subject.kind === "source" ? review.name : subject.name;
  const submit = (form: FormData): Promise<void> =>
    send("rollback", { name, backup: Number(form.get("backup")) });
  return (
    <Dialog
      title={`Roll back ${review.name}`}
      confirm="Roll back"
      submit={submit}
      onClose={onClose}
    >
      <p>What is in place now becomes a backup in turn.</p>
      <fieldset>
        <legend>Go back to</legend>
        {review.backups.map(({ number, version, action, date }, index) => (
          <Choice
            key={number}
            name="backup"
            value={`${number}`}
            chosen={index === 0}
            hint={<Plain text={`Before the ${action} on ${moment(date)}`} />}
          >
            <Plain text={version ?? `Backup ${number}`} />
          </Choice>
        ))}
      </fieldset>
    </Dialog>
  );
}

function Reason({ placeholder }: { placeholder: string }): VNode {
  return (
    <label class="field">
      Reason
      <textarea name="reason" required rows={3} placeholder={placeholder} />
    </label>
  );
}
