import { TriangleAlert } from "lucide";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Listing, Row } from "../../src/wire.js";
import { skillPath } from "../core/router.js";
import { CONCERN_WORDS, capitalised, count, DISTRIBUTION_WORDS, moment } from "../core/words.js";
import { Badge, CentralBadge, StateBadge, Trust } from "../parts/badges.js";
import { Flag } from "../parts/flag.js";
import { Icon } from "../parts/icon.js";
import { Plain } from "../parts/text.js";

export function moveAmongRows(event: KeyboardEvent): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const stops = [...document.querySelectorAll<HTMLElement>("#search, .skills .name")];
  stops[stops.indexOf(event.currentTarget as HTMLElement) + step]?.focus();
}

export function SkillTable({ rows, total }: Listing): VNode {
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
      <tbody>{useMemo(() => rows.map((row) => <SkillRow key={row.id} row={row} />), [rows])}</tbody>
    </table>
  );
}

export function What(
  row: Pick<Row, "id" | "name" | "type" | "version" | "description"> & Partial<Row>,
): VNode {
  const { id, name, type, description, hasNamesake, place } = row;
  const version = [row.version, hasNamesake && place].filter(Boolean).join(" · ");
  return (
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
  );
}

function SkillRow({ row }: { row: Row }): VNode {
  const { type, agents, loads, lastLoad } = row;
  return (
    <tr class={row.concerns.includes("shadowed") ? "dimmed" : ""}>
      <What {...row} />
      <td class="type">
        {capitalised(type)}
        {row.state && <small>{DISTRIBUTION_WORDS[row.distribution]}</small>}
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

function Status({ row: { state, behind, concerns, central, warnings } }: { row: Row }): VNode {
  const faults = concerns.filter((one) =>
    ["broken", "yanked", "incomplete", "deprecated", "shadowed"].includes(one),
  );
  // Of an installed skill, the state tells of edits and of being current. Central adds only news.
  const isTold = state !== "own" && ["current", "edited"].includes(central?.status ?? "");
  const badges = [
    state && state !== "own" && <StateBadge of={state} />,
    ...faults.map((one) => (
      <Badge key={one} tone={CONCERN_WORDS[one].tone}>
        {CONCERN_WORDS[one].label}
      </Badge>
    )),
    central && !isTold ? (
      <CentralBadge of={central} />
    ) : (
      behind && <Badge tone="info">Behind</Badge>
    ),
    concerns.includes("warnings") && (
      <Badge tone="warn" title={warnings.join("\n")}>
        <Icon of={TriangleAlert} />
        {count(warnings.length, "warning")}
      </Badge>
    ),
  ].filter(Boolean);
  return (
    <div class="badges">{badges.length > 0 ? badges : <span class="faint">Indexed</span>}</div>
  );
}
