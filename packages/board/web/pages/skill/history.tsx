import type { VNode } from "preact";
import type { Detail, History } from "../../../src/wire.js";
import { useResource } from "../../core/resource.js";
import { skillPath } from "../../core/router.js";
import { count, moment } from "../../core/words.js";
import { Badge } from "../../parts/badges.js";
import { UsageChart } from "../../parts/chart.js";
import { Card, Loaded, Warnings } from "../../parts/states.js";
import { Plain } from "../../parts/text.js";

const EVENTS: Record<string, string> = {
  skill_created: "Forged",
  skill_revised: "Revised",
  skill_tested: "Tested",
  run_recorded: "Run",
  skill_renamed: "Renamed",
  skill_retired: "Retired",
  skill_restored: "Restored",
};

export function HistoryTab({ skill }: { skill: Detail }): VNode {
  return (
    <Loaded from={useResource<History>(skillPath(skill.id, "history"))}>
      {({ usage, ledger, warnings }) => (
        <>
          <Card
            title="Use over time"
            aside={<span class="faint">{count(skill.loads, "use")} in all</span>}
          >
            <UsageChart usage={usage} />
          </Card>
          <Warnings of={warnings} />
          <Card title="Ledger">
            {ledger.length === 0 ? (
              <p class="padded faint">
                Nothing is recorded. The ledger notes when an own skill is forged, revised, tested
                and run.
              </p>
            ) : (
              <ol class="timeline">
                {ledger.toReversed().map((entry) => (
                  <Entry key={`${entry.time} ${entry.event}`} entry={entry} />
                ))}
              </ol>
            )}
          </Card>
        </>
      )}
    </Loaded>
  );
}

function Entry({ entry }: { entry: History["ledger"][number] }): VNode {
  const {
    event,
    version,
    outcome,
    formerly,
    trigger,
    note,
    evidence = [],
    time,
    scored_by,
  } = entry;
  const shown = evidence.map(({ path }) => path).join(", ");
  return (
    <li>
      <p>
        <b>{EVENTS[event] ?? event}</b> <Plain text={version ?? ""} />{" "}
        {outcome && <Badge tone={outcome === "success" ? "good" : "bad"}>{outcome}</Badge>}
      </p>
      <p>
        <Plain text={formerly ? `It was called ${formerly}.` : (trigger ?? note ?? "")} />
      </p>
      <small>
        <Plain text={`${moment(time)} · ${scored_by}${shown && ` · evidence: ${shown}`}`} />
      </small>
    </li>
  );
}
