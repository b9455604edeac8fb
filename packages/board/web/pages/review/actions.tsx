import { Ban, Download, type IconNode, ShieldCheck, Undo2 } from "lucide";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Review, Subject } from "../../../src/wire.js";
import { useStore } from "../../core/store.js";
import { count, moment } from "../../core/words.js";
import { Choice, Dialog } from "../../parts/dialog.js";
import { Icon } from "../../parts/icon.js";
import { act } from "../../parts/question.js";
import { isReadOnly, Steps } from "../../parts/steps.js";
import { Plain } from "../../parts/text.js";
import { ApprovalFields, fieldsOf, Reason } from "./forms.js";

interface Props {
  review: Review;
  subject: Subject;
}

interface FormProps extends Props {
  /** Sends a form for the very digest that is on the screen. */
  send(path: string): (form: FormData) => Promise<void>;
  onClose(): void;
}

export function Actions(props: Props): VNode | null {
  const { review, subject } = props;
  const { decision, verb, placement, backups, mayApprove, steps } = review;
  const [open, setOpen] = useState<{ Form(step: FormProps): VNode } | null>(null);
  if (useStore(isReadOnly)) return null;

  const send: FormProps["send"] = (path) => (form) =>
    act(path, { ...subject, ...fieldsOf(form), digest: review.report.digest });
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
  const refusal = decision.allowed ? undefined : decision.reason;
  const isDue = decision.allowed && placement === "absent";
  return (
    <div class="actions">
      <Steps of={steps} />
      {backups.length > 0 && button("Roll back", Undo2, RollBack)}
      {decision.class !== "blacklisted" && button("Block", Ban, Block, "wary")}
      {mayApprove && button("Approve", ShieldCheck, Approve, decision.allowed ? "" : "primary")}
      {verb && button(verb, Download, Apply, isDue ? "primary" : "", refusal)}
      {open && <open.Form {...props} send={send} onClose={() => setOpen(null)} />}
    </div>
  );
}

function Approve({ review, subject, send, onClose }: FormProps): VNode {
  const { name, report, reviewer, toAccept } = review;
  const signed = reviewer?.key ? `, signed with ${reviewer.key}` : "";
  return (
    <Dialog
      title={`Approve ${name}`}
      confirm="Approve these bytes"
      submit={send("/review/approve")}
      onClose={onClose}
    >
      <p>
        The review is recorded for {subject.scope === "user" ? "you" : "this project"}
        {reviewer && <Plain text={` in the name of ${reviewer.name}${signed}`} />}, and covers only{" "}
        <code class="digest">{report.digest}</code>
      </p>
      <ApprovalFields toAccept={toAccept} />
    </Dialog>
  );
}

function Block({ review, send, onClose }: FormProps): VNode {
  return (
    <Dialog
      title={`Block ${review.name}`}
      confirm="Add to the blacklist"
      danger
      submit={send("/review/block")}
      onClose={onClose}
    >
      <Reason placeholder="What is wrong with it" />
      <fieldset>
        <legend>What to block</legend>
        <Choice
          name="reach"
          value="copies"
          chosen
          hint="Also renamed and lightly edited copies, which can include its other versions."
        >
          These bytes and their look-alikes
        </Choice>
        <Choice name="reach" value="bytes" hint="Other versions and copies stay as they are.">
          Only these exact bytes
        </Choice>
        <Choice name="reach" value="name" hint="Whatever its content or source.">
          Every skill of this name
        </Choice>
      </fieldset>
    </Dialog>
  );
}

function Apply({ review, subject, send, onClose }: FormProps): VNode {
  const verb = review.verb ?? "Install";
  return (
    <Dialog
      title={`${verb} ${review.name}`}
      confirm={verb}
      submit={send("/review/apply")}
      onClose={onClose}
    >
      <p>
        Agents will find the bytes that you were shown, and any skills that these depend on if
        policy allows them.
        {subject.kind !== "source" &&
          subject.kind !== "added" &&
          " Local edits are merged, and the present version is kept for rolling back."}
      </p>
      {review.agents.length > 0 && <AgentChoices agents={review.agents} />}
    </Dialog>
  );
}

function AgentChoices({ agents }: Pick<Review, "agents">): VNode {
  const { near = [], other = [] } = Object.groupBy(agents, ({ detected, usual }) =>
    detected || usual ? "near" : "other",
  );
  const choices = (some: Review["agents"]): VNode => (
    <div class="columns">
      {some.map(({ id, detected, usual }) => (
        <Choice key={id} type="checkbox" name="agents" value={id} chosen={usual}>
          {id} {detected && <span class="faint">detected</span>}
        </Choice>
      ))}
    </div>
  );
  return (
    <fieldset>
      <legend>Agents</legend>
      {choices(near)}
      <details class="others">
        <summary>{count(other.length, "other agent")}</summary>
        {choices(other)}
      </details>
    </fieldset>
  );
}

function RollBack({ review: { name, backups, lockedAs }, subject, onClose }: FormProps): VNode {
  const submit = (form: FormData): Promise<void> =>
    act("/lock/rollback", {
      kind: "backup",
      name: lockedAs,
      scope: subject.scope,
      ...Object.fromEntries(form),
    });
  return (
    <Dialog title={`Roll back ${name}`} confirm="Roll back" submit={submit} onClose={onClose}>
      <p>What is in place now becomes a backup in turn.</p>
      <fieldset>
        <legend>Go back to</legend>
        {backups.map(({ number, version, action, date }, index) => (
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
