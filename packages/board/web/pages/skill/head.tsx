import { Archive, Download, Pencil, ShieldCheck } from "lucide";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Detail } from "../../../src/wire.js";
import { perform } from "../../core/api.js";
import { reviewPath, skillPath, useRoute } from "../../core/router.js";
import { capitalised, DISTRIBUTION_WORDS } from "../../core/words.js";
import { StateBadge, Trust } from "../../parts/badges.js";
import { Choice, Dialog } from "../../parts/dialog.js";
import { Flag } from "../../parts/flag.js";
import { Icon } from "../../parts/icon.js";
import { act } from "../../parts/question.js";
import { Failure, Notices } from "../../parts/states.js";
import { Steps } from "../../parts/steps.js";
import { Plain } from "../../parts/text.js";
import { ActionButton } from "../../parts/toasts.js";

export function Head({ skill }: { skill: Detail }): VNode {
  const { id, name, type, version, editable, distribution, state, notices, steps, review } = skill;
  const [archiving, setArchiving] = useState(false);
  const isInFiles = useRoute().path[2] === "files";
  return (
    <>
      <header class="page-head skill-head">
        <Flag type={type} large />
        <div class="grow">
          <h1>
            <Plain text={name} />
          </h1>
          <p class="byline">
            {state !== "missing" && <Trust of={skill.trust} />}
            <span>{capitalised(type)}</span>
            {version && (
              <span>
                <Plain text={version} />
              </span>
            )}
            {state && <span>{DISTRIBUTION_WORDS[distribution]}</span>}
            {state && distribution === "installed" && (
              <span>
                <StateBadge of={state} />
              </span>
            )}
          </p>
        </div>
        <div class="actions">
          <Steps of={steps} />
          {!editable && skill.trust !== "blacklisted" && skill.digest !== null && (
            <ActionButton icon={Download} act={() => perform(skillPath(id, "export"), {})}>
              Export
            </ActionButton>
          )}
          {editable && (
            <button type="button" class="button" onClick={() => setArchiving(true)}>
              <Icon of={Archive} />
              Archive
            </button>
          )}
          {editable && !isInFiles && (
            <a class="button primary" href={skillPath(id, "files")}>
              <Icon of={Pencil} />
              Edit
            </a>
          )}
          {review && (
            <a class="button primary" href={reviewPath(review.subject)}>
              <Icon of={ShieldCheck} />
              {review.label}
            </a>
          )}
        </div>
      </header>
      <Failure problem={skill.problem} />
      <Notices of={notices} />
      {archiving && <ArchiveDialog skill={skill} onClose={() => setArchiving(false)} />}
    </>
  );
}

function ArchiveDialog({ skill, onClose }: { skill: Detail; onClose(): void }): VNode {
  const { id, name, installedAt } = skill;
  const archive = (form: FormData): Promise<void> =>
    act(skillPath(id, "archive"), Object.fromEntries(form));
  return (
    <Dialog title={`Archive ${name}?`} confirm="Archive" submit={archive} onClose={onClose}>
      <p>
        It moves to <code>skills/_archive/</code>, where no agent looks. You can restore it at any
        time.
      </p>
      {installedAt.length > 0 && (
        <Choice
          type="checkbox"
          name="removeCopies"
          value="yes"
          chosen
          hint={<Plain text={`Agents would go on using it from ${installedAt.join(", ")}.`} />}
        >
          Also remove what was installed from it
        </Choice>
      )}
    </Dialog>
  );
}
