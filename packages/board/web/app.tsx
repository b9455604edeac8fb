import {
  Archive,
  Bot,
  Compass,
  Gauge,
  Gavel,
  type IconNode,
  KeyRound,
  Library,
  ListTree,
  Moon,
  ShieldCheck,
  Sun,
  Waypoints,
} from "lucide";
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Glimpse, SUBJECT_TERMS, type Summary } from "../src/wire.js";
import { connection } from "./core/api.js";
import { useKeys } from "./core/keys.js";
import { useResource } from "./core/resource.js";
import { navigate, type Route, useRoute } from "./core/router.js";
import { recall, remember, useStore } from "./core/store.js";
import { count } from "./core/words.js";
import { UnsavedEdits } from "./editor/unsaved.js";
import mark from "./mark.svg";
import { AgentsPage } from "./pages/agents.js";
import { ArchivePage } from "./pages/archive.js";
import { DecisionsPage } from "./pages/decisions.js";
import { GlimpsePage } from "./pages/glimpse.js";
import { HierarchyPage } from "./pages/hierarchy.js";
import { LibraryPage } from "./pages/library.js";
import { OverviewPage } from "./pages/overview.js";
import { QueuePage } from "./pages/review/queue.js";
import { ReviewPage } from "./pages/review/review.js";
import { Icon } from "./parts/icon.js";
import { OpenQuestion } from "./parts/question.js";
import { Empty, Loaded, lazy, Notice, ToldAbove, Warnings } from "./parts/states.js";
import { isReadOnly } from "./parts/steps.js";
import { Toasts } from "./parts/toasts.js";

const GraphPage = lazy(async () => (await import("./pages/graph.js")).GraphPage);
const SkillPage = lazy(async () => (await import("./pages/skill/skill.js")).SkillPage);

const SECTIONS: [path: string, label: string, icon: IconNode][] = [
  ["overview", "Overview", Gauge],
  ["skills", "Library", Library],
  ["hierarchy", "Hierarchy", ListTree],
  ["graph", "Graph", Waypoints],
  ["review", "Review", ShieldCheck],
  ["decisions", "Decisions", Gavel],
  ["agents", "Agents", Bot],
  ["archive", "Archive", Archive],
];

export function App({ glimpse }: { glimpse: Glimpse | null }): VNode {
  const route = useRoute();
  const [section = "skills", id] = route.path;
  const summary = useResource<Summary>("/summary");
  const state = useStore(connection);
  const main = useRef<HTMLElement>(null);
  useKeys({ "/": goToSearch });
  useLayoutEffect(() => isReadOnly.set(summary.data?.readOnly ?? false), [summary.data]);
  useLayoutEffect(() => {
    scrollTo(0, 0);
    if (!main.current?.contains(document.activeElement) && summary.data)
      main.current?.focus({ preventScroll: true });
  }, [pageOf(route)]);

  if (state === "locked" && !summary.data) return <Locked />;
  return (
    <div class="shell">
      <a class="skip button" href="#main">
        Skip to the content
      </a>
      <Sidebar section={section} summary={summary.data} />
      <main id="main" class="stack" tabIndex={-1} ref={main}>
        {state !== "open" && summary.data && (
          <Notice tone="bad">
            {state === "lost" ? "The board has stopped." : "The board was started again."} Open the
            address that <code>skillberth board</code> prints, in any tab, to go on. Unsaved edits
            are kept.
          </Notice>
        )}
        {summary.data?.isBehind && (
          <Notice tone="info">
            Every skill is being checked against that change. Until then, lists may show trust and
            status as they were.
          </Notice>
        )}
        <Warnings of={summary.data?.warnings ?? []} />
        {summary.data && <UnsavedEdits />}
        {glimpse && summary.key === null && section === "skills" && !id && !location.search ? (
          <GlimpsePage {...glimpse} />
        ) : (
          <Loaded from={summary} label="Reading the library">
            {(data) => (
              <ToldAbove.Provider value={data.warnings}>
                <Page summary={data} />
              </ToldAbove.Provider>
            )}
          </Loaded>
        )}
      </main>
      <OpenQuestion />
      <Toasts />
    </div>
  );
}

/** What tells one page from another. Its tabs, filters and open file do not. */
function pageOf({ path: [section, id], query }: Route): string {
  const terms = section === "review" ? ["name", "scope", ...SUBJECT_TERMS] : [];
  return JSON.stringify([section, id, ...terms.map((term) => query[term])]);
}

function Page({ summary }: { summary: Summary }): VNode {
  const route = useRoute();
  const [section = "skills", id] = route.path;
  switch (section) {
    case "skills":
      return id ? <SkillPage key={id} id={id} /> : <LibraryPage summary={summary} />;
    case "overview":
      return <OverviewPage summary={summary} />;
    case "hierarchy":
      return <HierarchyPage />;
    case "graph":
      return <GraphPage />;
    case "review":
      return id ? (
        <ReviewPage key={pageOf(route)} summary={summary} />
      ) : (
        <QueuePage summary={summary} />
      );
    case "decisions":
      return <DecisionsPage />;
    case "agents":
      return <AgentsPage />;
    case "archive":
      return <ArchivePage summary={summary} />;
    default:
      return (
        <Empty icon={Compass} title="There is no such page">
          <a href="/skills">Go to the library</a>
        </Empty>
      );
  }
}

function Sidebar({ section, summary }: { section: string; summary: Summary | null }): VNode {
  return (
    <aside class="sidebar">
      <a class="brand" href="/skills">
        <img src={mark} alt="" width="34" height="34" />
        <span>
          Skillberth
          <small class="clip">{summary?.place ?? "Skills Board"}</small>
        </span>
      </a>
      <nav aria-label="Sections">
        {SECTIONS.map(([path, label, icon]) => (
          <a key={path} href={`/${path}`} aria-current={path === section ? "page" : undefined}>
            <Icon of={icon} />
            <span class="label">{label}</span>
            {path === "skills" && summary && <span class="total">{count(summary.skills)}</span>}
            {path === "review" && Boolean(summary?.pending) && (
              <span class="waiting">{summary?.pending}</span>
            )}
          </a>
        ))}
      </nav>
      <footer>
        <span class="standing">{summary?.readOnly ? "Read-only" : "Following the files"}</span>
        <ThemeSwitch />
      </footer>
    </aside>
  );
}

/** The system's choice holds until the user makes one. */
function ThemeSwitch(): VNode {
  const [chosen, setChosen] = useState(recall("local", "theme"));
  const isDark = chosen ? chosen === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  const other = isDark ? "light" : "dark";
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = chosen ?? "";
    remember("local", "theme", chosen);
  }, [chosen]);
  return (
    <button
      type="button"
      class="button bare"
      aria-label={`Use the ${other} theme`}
      title={`Use the ${other} theme`}
      onClick={() => setChosen(other)}
    >
      <Icon of={isDark ? Sun : Moon} />
    </button>
  );
}

function goToSearch(): void {
  if (!document.getElementById("search")) navigate("/skills");
  requestAnimationFrame(() => document.getElementById("search")?.focus());
}

function Locked(): VNode {
  return (
    <main class="locked">
      <Empty icon={KeyRound} title="This board needs its token">
        <p>
          Each run has its own. Open the address that <code>skillberth board</code> printed, in any
          tab, and this page will follow.
        </p>
      </Empty>
    </main>
  );
}
