import { ChevronRight, RefreshCw } from "lucide";
import type { VNode } from "preact";
import type { Pending, Queue, Subject, Summary } from "../../../src/wire.js";
import { api } from "../../core/api.js";
import { useResource, useTitle } from "../../core/resource.js";
import { navigate } from "../../core/router.js";
import { count, moment, type Tone } from "../../core/words.js";
import { Badge, CentralBadge } from "../../parts/badges.js";
import { ScopeField } from "../../parts/dialog.js";
import { Icon } from "../../parts/icon.js";
import { Card, Loaded, PageHead } from "../../parts/states.js";
import { Plain } from "../../parts/text.js";
import { ActionButton } from "../../parts/toasts.js";
import { allowNetwork, reviewPath } from "./subject.js";

const WAITS: Record<NonNullable<Pending["waits"]>, [string, Tone]> = {
  changed: ["Its source has changed", "info"],
  missing: ["In the lock, not on disk", "warn"],
  stale: ["The lock wants another version", "warn"],
  untrusted: ["Not reviewed", "warn"],
};

export function CheckButton(): VNode {
  return (
    <ActionButton
      icon={RefreshCw}
      title="Ask every source and the registry, which may use the network"
      act={() => api("/check", {})}
    >
      Check for updates
    </ActionButton>
  );
}

export function QueuePage({ summary }: { summary: Summary }): VNode {
  useTitle("Review");
  return (
    <>
      <PageHead title="Review" lead="Read what a skill would be able to do, before any agent does.">
        <CheckButton />
      </PageHead>
      <SourceForm scopes={summary.scopes} />
      <Loaded from={useResource<Queue>("/review")}>
        {({ skills, checkedAt }) => {
          const [waiting, settled] = [
            skills.filter(({ waits }) => waits),
            skills.filter(({ waits }) => !waits),
          ];
          const checked = checkedAt
            ? `Checked on ${moment(checkedAt)}`
            : "Sources on the network have not been asked";
          return (
            <>
              <Card title="Waiting" aside={<span class="faint">{checked}</span>}>
                {waiting.length === 0 && (
                  <p class="padded faint">
                    Nothing waits. A skill appears here when its source changes, or when the lock
                    names bytes that are absent or unreviewed.
                  </p>
                )}
                <Entries skills={waiting} />
              </Card>
              {settled.length > 0 && (
                <Card
                  title="Installed"
                  aside={<span class="faint">{count(settled.length, "skill")}</span>}
                >
                  <Entries skills={settled} />
                </Card>
              )}
            </>
          );
        }}
      </Loaded>
    </>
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

function Entries({ skills }: { skills: Pending[] }): VNode {
  return (
    <ul class="rows roomy linked">
      {skills.map((skill) => {
        const { name, scope, from, local, central, waits } = skill;
        const next =
          waits === "changed" && central?.version && central.version !== local
            ? ` → ${central.version}`
            : "";
        return (
          <li key={`${scope} ${name}`}>
            <div class="grow">
              <a
                href={reviewPath(skill)}
                onClick={() => waits === "changed" && allowNetwork(skill)}
              >
                <Plain text={name} />
              </a>{" "}
              <span class="version">
                <Plain text={`${local ?? ""}${next}`} />
              </span>
              <small>
                <Plain text={`${scope} · ${from}`} />
              </small>
            </div>
            {waits ? (
              <Badge tone={WAITS[waits][1]}>{WAITS[waits][0]}</Badge>
            ) : (
              central && <CentralBadge of={central} />
            )}
            <Icon of={ChevronRight} />
          </li>
        );
      })}
    </ul>
  );
}
