import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import type { Group, Listed, Why } from "../../../src/wire.js";
import { allowNetwork } from "../../core/network.js";
import { reviewPath } from "../../core/router.js";
import { useStore } from "../../core/store.js";
import { CAPABILITY_WORDS, count, type Tone } from "../../core/words.js";
import { Badge, Severity } from "../../parts/badges.js";
import { useCapped } from "../../parts/capped.js";
import { Choice, Dialog } from "../../parts/dialog.js";
import { act } from "../../parts/question.js";
import { isReadOnly } from "../../parts/steps.js";
import { Plain } from "../../parts/text.js";
import { ApprovalFields, fieldsOf, Reason } from "./forms.js";
import { ReviewRow } from "./row.js";

const WHYS: Record<Why, [string, Tone]> = {
  unreviewed: ["Not reviewed", "warn"],
  edited: ["Edited after install", "warn"],
  blocked: ["A finding is not accepted", "bad"],
  changed: ["Its source has changed", "info"],
  requested: ["An install was refused", "info"],
  "second-signature": ["Needs another approver", "info"],
  lapsed: ["Its review does not count", "warn"],
  lapsing: ["Its review expires soon", "quiet"],
  dependency: ["Approved only as a dependency", "quiet"],
};

export function Entry(props: { of: Listed; note?: string; children?: ComponentChildren }): VNode {
  const { name, version, from, subject } = props.of;
  return (
    <ReviewRow
      name={name}
      version={version}
      href={reviewPath(subject)}
      onOpen={() => allowNetwork(subject)}
      details={[subject.scope, from, props.note]}
    >
      {props.children}
    </ReviewRow>
  );
}

export function WaitingGroup({ group }: { group: Group }): VNode {
  const { why, verdict, rules, skills, approvable } = group;
  const [shown, more] = useCapped(skills, 4);
  // As they were when the dialog opened, since what arrives meanwhile has not been seen.
  const [open, setOpen] = useState<{ verb: "Approve" | "Block"; group: Group } | null>(null);
  const mayAct = !useStore(isReadOnly);
  const isOne = skills.length === 1;
  const badges = (
    <>
      {verdict !== "pass" && <Severity of={verdict} />}
      <Badge tone={WHYS[why][1]}>{WHYS[why][0]}</Badge>
    </>
  );
  const button = (verb: "Approve" | "Block", look: string): VNode => (
    <button type="button" class={`button ${look}`} onClick={() => setOpen({ verb, group })}>
      {verb} these
    </button>
  );
  return (
    <div class={isOne ? "group" : "group several"}>
      {!isOne && (
        <div class="actions">
          <h3>{count(skills.length, "skill")}</h3>
          <p class="grow faint">
            <Plain text={likenessOf(group)} />
          </p>
          {badges}
          {mayAct && button("Block", "wary")}
          {mayAct && approvable && button("Approve", "")}
        </div>
      )}
      <ul class="rows roomy linked">
        {shown.map((skill) => (
          <Entry
            key={skill.digest}
            of={skill}
            note={[isOne && rules.join(", "), skill.shortfall].filter(Boolean).join(" · ")}
          >
            {isOne && badges}
          </Entry>
        ))}
      </ul>
      {more}
      {open && <Decide {...open} onClose={() => setOpen(null)} />}
    </div>
  );
}

function likenessOf({ rules, abilities, hasGaps }: Group): string {
  if (rules.length > 0) return `each with ${rules.join(", ")}`;
  const words = Object.entries(CAPABILITY_WORDS).filter(([kind]) => abilities.includes(kind));
  const facts = [...(hasGaps ? ["Not fully read"] : []), ...words.map(([, word]) => word)];
  return facts.length > 0
    ? `with no finding. Among them: ${facts.join(", ")}`
    : "with no finding and no capability";
}

function Decide(props: { verb: "Approve" | "Block"; group: Group; onClose(): void }): VNode {
  const { verb, group, onClose } = props;
  return (
    <Dialog
      title={`${verb} several skills`}
      confirm={`${verb} the ticked`}
      danger={verb === "Block"}
      submit={(form) => act(`/review/group/${verb.toLowerCase()}`, fieldsOf(form))}
      onClose={onClose}
    >
      {verb === "Approve" ? (
        <ApprovalFields toAccept={group.toAccept} />
      ) : (
        <Reason placeholder="What is wrong with them. Their look-alikes are blocked too" />
      )}
      <fieldset class="columns many">
        <legend>Skills</legend>
        {group.skills.map(({ name, digest }) => (
          <Choice key={digest} type="checkbox" name="digests" value={digest} chosen>
            <Plain text={name} />
          </Choice>
        ))}
      </fieldset>
    </Dialog>
  );
}
