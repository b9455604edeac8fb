import { Anchor, Search, SearchX, TriangleAlert } from "lucide";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { CONCERNS, type Listing, type Row, type Summary } from "../../src/wire.js";
import { useResource, useTitle } from "../core/resource.js";
import { navigate, skillPath, useRoute, withQuery } from "../core/router.js";
import {
  CONCERN_WORDS,
  capitalised,
  count,
  DISTRIBUTION_WORDS,
  moment,
  TRUST_TONES,
} from "../core/words.js";
import { Badge, CentralBadge, Trust } from "../parts/badges.js";
import { Flag } from "../parts/flag.js";
import { Icon } from "../parts/icon.js";
import { Empty, Loaded, PageHead } from "../parts/states.js";
import { Plain } from "../parts/text.js";
import { CreateButton } from "./create.js";
import { CheckButton } from "./review/queue.js";

const PAGE = 50;

export function LibraryPage({ summary }: { summary: Summary }): VNode {
  const { query } = useRoute();
  const [limit, setLimit] = useState(PAGE);
  const listing = useResource<Listing>(withQuery("/skills", { ...query, limit }));
  const change = (changes: Record<string, string>): void => {
    setLimit(PAGE);
    navigate(withQuery("/skills", { ...query, ...changes }), { replace: true });
  };
  useTitle("Library");

  if (summary.skills === 0) return <NoSkills summary={summary} />;
  return (
    <>
      <PageHead
        title="Library"
        lead={"Every skill of this project, its agents and your home folder."}
      >
        <CheckButton />
        <CreateButton summary={summary} />
      </PageHead>
      <Filters {...{ summary, query, change }} />
      <div data-answers={listing.key}>
        <Loaded from={listing}>
          {({ rows, total }) =>
            total === 0 ? (
              <Empty icon={SearchX} title="No skill matches">
                <p>Search reads names, tags, descriptions and bodies, and needs every word.</p>
                <a href="/skills">Clear the search and filters</a>
              </Empty>
            ) : (
              <div class="card">
                <Table rows={rows} total={total} />
                {total > rows.length && (
                  <button type="button" class="more" onClick={() => setLimit(limit + 4 * PAGE)}>
                    Show more of the other {count(total - rows.length)}
                  </button>
                )}
              </div>
            )
          }
        </Loaded>
      </div>
    </>
  );
}

export function NoSkills({ summary }: { summary: Summary }): VNode {
  return (
    <Empty icon={Anchor} title="No skills are berthed here yet">
      <p>
        Write one from a template, or review one from a folder, repository or registry. Skills that
        appear on disk show up by themselves.
      </p>
      <div class="actions">
        <CreateButton summary={summary} />
        <a class="button" href="/review">
          Review a source
        </a>
      </div>
    </Empty>
  );
}

function Filters(props: {
  summary: Summary;
  query: Record<string, string | undefined>;
  change(changes: Record<string, string>): void;
}): VNode {
  const { summary, query, change } = props;
  const named = (values: readonly string[]): [string, string][] =>
    values.map((value) => [value, capitalised(value)]);
  const selects: [key: string, label: string, options: [string, string][]][] = [
    ["type", "Type", named(summary.types)],
    ["trust", "Trust", named(Object.keys(TRUST_TONES))],
    ["from", "Origin", Object.entries(DISTRIBUTION_WORDS)],
    ["scope", "Scope", named(summary.scopes)],
    ["agent", "Agent", summary.agents.map((agent) => [agent, agent])],
    [
      "sort",
      "Order",
      [
        ["name", "By name"],
        ["uses", "Most used"],
        ["recent", "Last used"],
      ],
    ],
  ];
  return (
    <search class="filters">
      <label class="search">
        <Icon of={Search} />
        <input
          id="search"
          type="search"
          aria-label="Search skills"
          placeholder="Search names, descriptions and text"
          autocomplete="off"
          value={query.q ?? ""}
          onInput={(event) => change({ q: event.currentTarget.value })}
          onKeyDown={moveAmongRows}
        />
        <kbd>/</kbd>
      </label>
      <div class="selects">
        {selects.map(([key, label, options]) => (
          <select
            key={key}
            aria-label={label}
            class={query[key] ? "set" : ""}
            value={query[key] ?? ""}
            onChange={(event) => change({ [key]: event.currentTarget.value })}
          >
            <option value="">{label}</option>
            {options.map(([value, text]) => (
              <option key={value} value={value}>
                {text}
              </option>
            ))}
          </select>
        ))}
      </div>
      <div class="chips">
        {CONCERNS.filter(
          (concern) => summary.concerns[concern] > 0 || query.status === concern,
        ).map((concern) => (
          <button
            key={concern}
            type="button"
            class={`chip ${CONCERN_WORDS[concern].tone}`}
            aria-pressed={query.status === concern}
            onClick={() => change({ status: query.status === concern ? "" : concern })}
          >
            {CONCERN_WORDS[concern].label} <b>{count(summary.concerns[concern])}</b>
          </button>
        ))}
      </div>
    </search>
  );
}

function moveAmongRows(event: KeyboardEvent): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const stops = [...document.querySelectorAll<HTMLElement>("#search, .skills .name")];
  stops[stops.indexOf(event.currentTarget as HTMLElement) + step]?.focus();
}

function Table({ rows, total }: Listing): VNode {
  return (
    <table class="skills">
      <thead>
        <tr>
          <th>{count(total, "skill")}</th>
          <th class="type">Type</th>
          <th class="class">Trust</th>
          <th class="status">Status</th>
          <th class="agents">Seen by</th>
          <th class="uses">Uses</th>
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <SkillRow key={row.id} row={row} />
        ))}
      </tbody>
    </table>
  );
}

function SkillRow({ row }: { row: Row }): VNode {
  const { id, name, type, version, description, agents, loads, lastLoad } = row;
  return (
    <tr class={row.concerns.includes("shadowed") ? "dimmed" : ""}>
      <td class="what">
        <Flag type={type} />
        <div class="title">
          <a class="name clip" href={skillPath(id)} onKeyDown={moveAmongRows}>
            <Plain text={name} />
          </a>
          {version && (
            <span class="version clip">
              <Plain text={version} />
            </span>
          )}
        </div>
        <p class="clip">
          <Plain text={description?.slice(0, 300) ?? "No description"} />
        </p>
      </td>
      <td class="type">
        {capitalised(type)}
        <small>{DISTRIBUTION_WORDS[row.distribution]}</small>
      </td>
      <td class="class">
        <Trust of={row.trust} />
      </td>
      <td class="status">
        <Status row={row} />
      </td>
      <td class="agents" title={agents?.join(", ")}>
        <span class="clip">
          {agents === null ? "…" : (agents[0] ?? <span class="faint">No agent</span>)}
        </span>
        {agents && agents.length > 1 && <small>and {agents.length - 1} more</small>}
      </td>
      <td
        class={loads ? "uses" : "uses faint"}
        title={lastLoad ? `Last on ${moment(lastLoad)}` : "Never used"}
      >
        {count(loads)}
      </td>
    </tr>
  );
}

function Status({ row: { concerns, central, index, warnings } }: { row: Row }): VNode {
  const saysEdited = central?.status === "edited" || central?.status === "diverged";
  const shown = concerns.filter(
    (one) => one === "broken" || one === "shadowed" || (one === "edited" && !saysEdited),
  );
  const isOutworn = central?.status === "current" && concerns.includes("edited");
  const badges = [
    ...shown.map((one) => (
      <Badge key={one} tone={CONCERN_WORDS[one].tone}>
        {CONCERN_WORDS[one].label}
      </Badge>
    )),
    central && !isOutworn && <CentralBadge of={central} />,
    index === "stale" && <Badge tone="quiet">Index behind</Badge>,
    concerns.includes("warnings") && (
      <Badge tone="warn" title={warnings.join("\n")}>
        <Icon of={TriangleAlert} />
        {count(warnings.length, "warning")}
      </Badge>
    ),
  ].filter(Boolean);
  return (
    <div class="badges">
      {badges.length > 0 ? badges : <span class="faint">{index ? "Indexed" : "…"}</span>}
    </div>
  );
}
