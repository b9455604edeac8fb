import { Globe } from "lucide";
import type { VNode } from "preact";
import type { Queue, Subject, Summary } from "../../../src/wire.js";
import { api } from "../../core/api.js";
import { allowNetwork } from "../../core/network.js";
import { useResource, useTitle } from "../../core/resource.js";
import { navigate, reviewPath } from "../../core/router.js";
import { moment, type Tone } from "../../core/words.js";
import { Badge } from "../../parts/badges.js";
import { CheckButton } from "../../parts/check.js";
import { ScopeField } from "../../parts/dialog.js";
import { Card, Loaded, PageHead, Warnings } from "../../parts/states.js";
import { Steps } from "../../parts/steps.js";
import { Message, Plain } from "../../parts/text.js";
import { ActionButton } from "../../parts/toasts.js";
import { Entry, WaitingGroup } from "./group.js";

const READY: Record<Queue["ready"][number]["why"], [string, Tone]> = {
  missing: ["In the lock, not on disk", "warn"],
  stale: ["The lock wants another version", "warn"],
  behind: ["An update is ready", "info"],
  disabled: ["Disabled", "quiet"],
  beyond: ["A newer one is outside its range", "quiet"],
};

export function QueuePage({ summary }: { summary: Summary }): VNode {
  useTitle("Review");
  return (
    <>
      <PageHead title="Review" lead="Read what a skill would be able to do, before any agent does.">
        <CheckButton />
      </PageHead>
      <SourceForm scopes={summary.scopes} />
      <Loaded from={useResource<Queue>("/review")} label="Reading and vetting">
        {(queue) => <Lists {...queue} />}
      </Loaded>
    </>
  );
}

function Lists({ groups, ready, added, unread, warnings, isBehind, checkedAt }: Queue): VNode {
  const checked = checkedAt
    ? `Checked on ${moment(checkedAt)}`
    : "Sources on the network have not been asked";
  return (
    <>
      <Warnings of={warnings} />
      <Card
        title="Waiting"
        aside={<span class="faint">{isBehind ? "Reading it again…" : checked}</span>}
      >
        {groups.length === 0 && !isBehind && (
          <p class="padded faint">
            Nothing waits. Bytes appear here when an agent, the lock, an update or a refused install
            has some that nobody has approved.
          </p>
        )}
        {groups.map((group) => (
          <WaitingGroup key={group.skills[0]?.digest} group={group} />
        ))}
      </Card>
      {unread.length > 0 && <Unread of={unread} />}
      {added.length > 0 && (
        <Card title="New at their source">
          <ul class="rows roomy linked">
            {added.map((skill) => (
              <Entry key={reviewPath(skill.subject)} of={skill}>
                {skill.note && <Badge tone="quiet">{skill.note}</Badge>}
                <Steps of={skill.steps} />
              </Entry>
            ))}
          </ul>
        </Card>
      )}
      {ready.length > 0 && (
        <Card title="Not in place">
          <ul class="rows roomy linked">
            {ready.map((skill) => (
              <Entry key={reviewPath(skill.subject)} of={skill}>
                <Badge tone={READY[skill.why][1]}>{READY[skill.why][0]}</Badge>
                <Steps of={skill.steps} />
              </Entry>
            ))}
          </ul>
        </Card>
      )}
    </>
  );
}

function Unread({ of }: { of: Queue["unread"] }): VNode {
  const fetchAll = (
    <ActionButton icon={Globe} act={() => api("/check", {})}>
      Fetch them
    </ActionButton>
  );
  return (
    <Card title="Not read" aside={fetchAll}>
      <ul class="rows roomy">
        {of.map(({ name, text, steps }) => (
          <li key={`${name} ${text}`}>
            <div class="grow">
              <b>
                <Plain text={name} />
              </b>
              <small>
                <Message text={text} />
              </small>
            </div>
            <Steps of={steps} />
          </li>
        ))}
      </ul>
    </Card>
  );
}

function SourceForm({ scopes }: Pick<Summary, "scopes">): VNode {
  return (
    <form
      class="card source-form"
      onSubmit={(event) => {
        event.preventDefault();
        const { source, scope } = Object.fromEntries(new FormData(event.currentTarget));
        const subject = { kind: "source", name: "", source: `${source}`.trim(), scope } as Subject;
        allowNetwork(subject);
        navigate(reviewPath(subject));
      }}
    >
      <label class="field grow">
        Source
        <input
          name="source"
          required
          autocomplete="off"
          placeholder="owner/repo, a git or web address, a folder, a ZIP, or a name in the registry"
        />
      </label>
      <ScopeField scopes={scopes} />
      <button type="submit" class="button primary">
        Read and vet
      </button>
    </form>
  );
}
