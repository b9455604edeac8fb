import { Anchor, Search, SearchX } from "lucide";
import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { CONCERNS, type Listing, type Summary } from "../../src/wire.js";
import { useResource, useTitle } from "../core/resource.js";
import { navigate, useRoute, withQuery } from "../core/router.js";
import {
  CONCERN_WORDS,
  capitalised,
  count,
  DISTRIBUTION_WORDS,
  TRUST_TONES,
} from "../core/words.js";
import { CheckButton } from "../parts/check.js";
import { Icon } from "../parts/icon.js";
import { Empty, Loaded, PageHead } from "../parts/states.js";
import { CreateButton } from "./create.js";
import { moveAmongRows, SkillTable } from "./skill-table.js";

/** Few at first, since each keystroke draws them anew. Scrolling brings the rest. */
const PAGE = 25;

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
        lead="Every skill of this project, its agents and your home folder."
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
                <SkillTable rows={rows} total={total} />
                {total > rows.length && (
                  <More
                    key={rows.length}
                    left={total - rows.length}
                    show={() => setLimit(rows.length + 4 * PAGE)}
                  />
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

function More({ left, show }: { left: number; show(): void }): VNode {
  const button = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    const observer = new IntersectionObserver(([seen]) => seen?.isIntersecting && show(), {
      rootMargin: "300px",
    });
    observer.observe(button.current as HTMLElement);
    return () => observer.disconnect();
  }, []);
  return (
    <button type="button" class="more" ref={button} onClick={show}>
      Show more of the other {count(left)}
    </button>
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
