import { ChevronRight, Folder, ListTree } from "lucide";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Branch } from "../../src/wire.js";
import { useResource, useTitle } from "../core/resource.js";
import { navigate, skillPath } from "../core/router.js";
import { count } from "../core/words.js";
import { Badge } from "../parts/badges.js";
import { Flag } from "../parts/flag.js";
import { Icon } from "../parts/icon.js";
import { Empty, Loaded, PageHead } from "../parts/states.js";
import { Plain } from "../parts/text.js";

interface Line {
  branch: Branch;
  /** The keys from the top down to it. */
  trail: string;
  parent: string | null;
  depth: number;
  /** Undefined for a leaf. */
  expanded: boolean | undefined;
}

const LINES_AT_ONCE = 400;
/** A branch with more children than this starts closed. */
const OPEN_UP_TO = 20;

export function HierarchyPage(): VNode {
  useTitle("Hierarchy");
  return (
    <>
      <PageHead
        title="Hierarchy"
        lead="Who directs and needs whom, then every other skill by its folder."
      />
      <Loaded from={useResource<Branch[]>("/hierarchy")}>
        {(tops) =>
          tops.length > 0 ? (
            <Tree tops={tops} />
          ) : (
            <Empty icon={ListTree} title="There are no skills to arrange" />
          )
        }
      </Loaded>
    </>
  );
}

function Tree({ tops }: { tops: Branch[] }): VNode {
  const [toggled, setToggled] = useState<ReadonlySet<string>>(new Set());
  const [focused, setFocused] = useState(0);
  const [limit, setLimit] = useState(LINES_AT_ONCE);
  const lines = linesOf(tops, toggled);

  const toggle = ({ trail }: Line): void => {
    const next = new Set(toggled);
    if (!next.delete(trail)) next.add(trail);
    setToggled(next);
  };
  const open = (line: Line): void =>
    line.branch.id ? navigate(skillPath(line.branch.id)) : toggle(line);
  const onKey = (event: KeyboardEvent, line: Line, index: number): void => {
    const items = (event.currentTarget as HTMLElement).parentElement?.children;
    const focus = (at: number): void => (items?.[at] as HTMLElement | undefined)?.focus();
    const act = {
      ArrowDown: () => focus(index + 1),
      ArrowUp: () => focus(index - 1),
      ArrowRight: () =>
        line.expanded === false ? toggle(line) : line.expanded && focus(index + 1),
      ArrowLeft: () =>
        line.expanded ? toggle(line) : focus(lines.findIndex(({ trail }) => trail === line.parent)),
      Home: () => focus(0),
      End: () => focus((items?.length ?? 0) - 1),
      Enter: () => open(line),
    }[event.key];
    if (!act) return;
    event.preventDefault();
    act();
  };

  return (
    <div class="card">
      <div class="tree" role="tree" aria-label="Skills">
        {lines.slice(0, limit).map((line, index) => (
          <div
            key={line.trail}
            role="treeitem"
            aria-level={line.depth + 1}
            aria-expanded={line.expanded}
            tabIndex={index === Math.min(focused, lines.length - 1) ? 0 : -1}
            style={{ "--depth": line.depth }}
            onFocus={() => setFocused(index)}
            onKeyDown={(event) => onKey(event, line, index)}
            onClick={(event) => (event.target as Element).closest("a") ?? toggle(line)}
          >
            <span class="twist">{line.expanded !== undefined && <Icon of={ChevronRight} />}</span>
            <Label branch={line.branch} />
          </div>
        ))}
      </div>
      {lines.length > limit && (
        <button type="button" class="more" onClick={() => setLimit(limit * 3)}>
          Show more of the other {count(lines.length - limit)}
        </button>
      )}
    </div>
  );
}

function Label({ branch: { id, name, type, missing, note, children } }: { branch: Branch }): VNode {
  const Tag = id ? "a" : "span";
  return (
    <>
      {type === "folder" ? <Icon of={Folder} /> : <Flag type={type} />}
      <Tag class="clip" href={id ? skillPath(id) : undefined} tabIndex={id ? -1 : undefined}>
        <Plain text={name} />
      </Tag>
      <span class="faint">{type === "folder" ? count(children.length, "skill") : type}</span>
      {note && <Badge tone={note === "broken" ? "bad" : "quiet"}>{note}</Badge>}
      {missing && <Badge tone="bad">Missing</Badge>}
    </>
  );
}

function linesOf(branches: Branch[], toggled: ReadonlySet<string>, parent?: Line): Line[] {
  return branches.flatMap((branch) => {
    const { key, children } = branch;
    const trail = `${parent?.trail ?? ""}\n${key}`;
    const startsOpen = children.length <= OPEN_UP_TO;
    const expanded = children.length === 0 ? undefined : startsOpen !== toggled.has(trail);
    const line = {
      branch,
      trail,
      expanded,
      parent: parent?.trail ?? null,
      depth: parent ? parent.depth + 1 : 0,
    };
    return expanded ? [line, ...linesOf(children, toggled, line)] : [line];
  });
}
