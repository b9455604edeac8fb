import { Archive, ArchiveRestore } from "lucide";
import type { VNode } from "preact";
import type { Archive as Shelved, Summary } from "../../src/wire.js";
import { api } from "../core/api.js";
import { useResource, useTitle } from "../core/resource.js";
import { moment } from "../core/words.js";
import { Badge } from "../parts/badges.js";
import { Empty, Loaded, PageHead } from "../parts/states.js";
import { Steps } from "../parts/steps.js";
import { Titled } from "../parts/titled.js";
import { ActionButton } from "../parts/toasts.js";

export function ArchivePage({ summary }: { summary: Summary }): VNode {
  const shelved = useResource<Shelved>("/archive");
  useTitle("Archive");
  return (
    <>
      <PageHead
        title="Archive"
        lead="Skills that were put out of agents' sight. Each can be brought back."
      />
      <Loaded from={shelved}>
        {({ archived: skills, quarantined }) =>
          skills.length + quarantined.length === 0 ? (
            <Empty icon={Archive} title="The archive is empty">
              <p>A skill that was written here can be archived from its page.</p>
            </Empty>
          ) : (
            <ul class="card rows roomy">
              {skills.map(({ name, scope, place, wasDeleted }, index) => {
                // Restoring takes the latest of a name, which is listed first.
                const isLatest =
                  skills.findIndex((one) => one.name === name && one.scope === scope) === index;
                return (
                  <li key={place}>
                    <Titled name={name} details={[place]} />
                    {wasDeleted && <Badge tone="warn">Deleted, with a snapshot</Badge>}
                    {isLatest && !summary.readOnly && (
                      <ActionButton
                        icon={ArchiveRestore}
                        act={() => api("/archive/restore", { name, scope })}
                      >
                        Restore
                      </ActionButton>
                    )}
                  </li>
                );
              })}
              {quarantined.map(({ id, name, from, reason, date, steps }) => (
                <li key={id}>
                  <Titled name={name} details={[from, moment(date), reason]} />
                  <Badge tone="warn">In quarantine</Badge>
                  <Steps of={steps} />
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
    </>
  );
}
