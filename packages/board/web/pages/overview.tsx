import { CircleCheck, DatabaseZap } from "lucide";
import type { VNode } from "preact";
import {
  CONCERNS,
  type Concern,
  type Listing,
  type Overview,
  type Row,
  type Summary,
  type TrustClass,
} from "../../src/wire.js";
import { api } from "../core/api.js";
import { useResource, useTitle } from "../core/resource.js";
import { withQuery } from "../core/router.js";
import { CONCERN_WORDS, count, moment, TRUST_TONES } from "../core/words.js";
import { NodeLink, Trust } from "../parts/badges.js";
import { UsageChart } from "../parts/chart.js";
import { CheckButton } from "../parts/check.js";
import { Icon } from "../parts/icon.js";
import { Card, Loaded, Notice, PageHead, Warnings } from "../parts/states.js";
import { Plain } from "../parts/text.js";
import { ActionButton } from "../parts/toasts.js";
import { NoSkills } from "./library.js";

export function OverviewPage({ summary }: { summary: Summary }): VNode {
  const overview = useResource<Overview>("/overview");
  useTitle("Overview");
  if (summary.skills === 0) return <NoSkills summary={summary} />;
  return (
    <>
      <PageHead title="Overview" lead="What needs attention, and what gets used.">
        {!summary.readOnly && (
          <ActionButton
            icon={DatabaseZap}
            title="Write waiting changes, and look for deleted skills"
            act={() => api("/sync", {})}
          >
            Sync the index
          </ActionButton>
        )}
        <CheckButton />
      </PageHead>
      {summary.pending > 0 && (
        <Notice
          tone="info"
          actions={
            <a class="button" href="/review">
              Review
            </a>
          }
        >
          {count(summary.pending, "skill")} {summary.pending === 1 ? "waits" : "wait"} for a review.
        </Notice>
      )}
      <Loaded from={overview}>{(data) => <Figures overview={data} />}</Loaded>
    </>
  );
}

function Figures({ overview }: { overview: Overview }): VNode {
  const { attention, usage, mostUsed, since, skipped, trust } = overview;
  const clear = CONCERNS.filter((concern) => attention[concern].total === 0);
  return (
    <>
      <Warnings of={skipped.map(({ path, reason }) => `${path} was not searched: ${reason}`)} />
      <div class="attention">
        {CONCERNS.filter((concern) => !clear.includes(concern)).map((concern) => (
          <Attention key={concern} concern={concern} listing={attention[concern]} />
        ))}
      </div>
      {clear.length > 0 && (
        <p class="all-clear good">
          <Icon of={CircleCheck} />
          Clear of: {clear.map((concern) => CONCERN_WORDS[concern].label.toLowerCase()).join(", ")}.
          {clear.includes("outdated") &&
            " Sources on the network count once they have been checked."}
        </p>
      )}
      <h2 class="section-title">Use and trust</h2>
      <div class="figures">
        <Card title="Use" aside={since && <span class="faint">Counted since {moment(since)}</span>}>
          <UsageChart usage={usage} />
        </Card>
        <Card title="Most used">
          {mostUsed.length === 0 && (
            <p class="padded faint">
              Nothing is counted yet. A load through the command line or MCP counts as a use.
            </p>
          )}
          <Names rows={mostUsed} aside={({ loads }) => count(loads)} />
        </Card>
        <Card title="Trust">
          <TrustShares trust={trust} />
        </Card>
      </div>
    </>
  );
}

function TrustShares({ trust }: Pick<Overview, "trust">): VNode {
  const shares = Object.entries(trust) as [TrustClass, number][];
  return (
    <>
      <div class="shares">
        {shares.map(
          ([name, total]) =>
            total > 0 && <i key={name} class={TRUST_TONES[name]} style={{ flexGrow: total }} />,
        )}
      </div>
      <ul class="names">
        {shares.map(([name, total]) => (
          <li key={name}>
            <a href={withQuery("/skills", { trust: name })}>
              <Trust of={name} />
            </a>
            <span class="faint">{count(total)}</span>
          </li>
        ))}
      </ul>
    </>
  );
}

function Attention({
  concern,
  listing: { rows, total },
}: {
  concern: Concern;
  listing: Listing;
}): VNode {
  const { label, tone, meaning } = CONCERN_WORDS[concern];
  const all = withQuery("/skills", { status: concern });
  const aside = ({ version, central, lacks }: Row): string => {
    if (concern === "incomplete") return `needs ${lacks.join(", ")}`;
    const hasMoved = concern === "outdated" && central?.version && central.version !== version;
    return hasMoved ? `${version ?? "?"} → ${central.version}` : "";
  };
  return (
    <section class={`card concern ${tone}`} aria-label={label}>
      <a class="headline" href={all}>
        <b>{count(total)}</b>
        <h3>{label}</h3>
        <small>{meaning}</small>
      </a>
      <Names rows={rows} aside={aside} />
      {total > rows.length && (
        <a class="rest" href={all}>
          and {count(total - rows.length)} more
        </a>
      )}
    </section>
  );
}

function Names({ rows, aside }: { rows: Row[]; aside(row: Row): string }): VNode {
  return (
    <ul class="names">
      {rows.map((row) => (
        <li key={row.id}>
          <NodeLink node={{ ...row, missing: false }} />
          <span class="faint">
            <Plain text={aside(row)} />
          </span>
        </li>
      ))}
    </ul>
  );
}
