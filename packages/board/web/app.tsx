import {
  Archive,
  Compass,
  Gauge,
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
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Summary } from "../src/wire.js";
import { connection } from "./core/api.js";
import { useResource } from "./core/resource.js";
import { navigate, useRoute } from "./core/router.js";
import { recall, remember, useStore } from "./core/store.js";
import { count } from "./core/words.js";
import mark from "./mark.svg";
import { ArchivePage } from "./pages/archive.js";
import { HierarchyPage } from "./pages/hierarchy.js";
import { LibraryPage } from "./pages/library.js";
import { OverviewPage } from "./pages/overview.js";
import { QueuePage } from "./pages/review/queue.js";
import { ReviewPage } from "./pages/review/review.js";
import { Icon } from "./parts/icon.js";
import { Empty, Loaded, lazy, Notice, Warnings } from "./parts/states.js";
import { Toasts } from "./parts/toasts.js";

const GraphPage = lazy(async () => (await import("./pages/graph.js")).GraphPage);
const SkillPage = lazy(async () => (await import("./pages/skill/skill.js")).SkillPage);

const SECTIONS: [path: string, label: string, icon: IconNode][] = [
  ["overview", "Overview", Gauge],
  ["skills", "Library", Library],
  ["hierarchy", "Hierarchy", ListTree],
  ["graph", "Graph", Waypoints],
  ["review", "Review", ShieldCheck],
  ["archive", "Archive", Archive],
];

export function App(): VNode {
  const [section = "skills", id] = useRoute().path;
  const summary = useResource<Summary>("/summary");
  const state = useStore(connection);
  const main = useRef<HTMLElement>(null);
  useSearchShortcut();
  useLayoutEffect(() => {
    scrollTo(0, 0);
    if (!main.current?.contains(document.activeElement) && summary.data)
      main.current?.focus({ preventScroll: true });
  }, [section, id]);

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
        <Warnings of={summary.data?.warnings ?? []} />
        <Loaded from={summary} label="Reading the library">
          {(data) => <Page summary={data} />}
        </Loaded>
      </main>
      <Toasts />
    </div>
  );
}

function Page({ summary }: { summary: Summary }): VNode {
  const [section = "skills", id] = useRoute().path;
  switch (section) {
    case "skills":
      return id ? (
        <SkillPage key={id} id={id} summary={summary} />
      ) : (
        <LibraryPage summary={summary} />
      );
    case "overview":
      return <OverviewPage summary={summary} />;
    case "hierarchy":
      return <HierarchyPage />;
    case "graph":
      return <GraphPage />;
    case "review":
      return id ? (
        <ReviewPage key={location.href} summary={summary} />
      ) : (
        <QueuePage summary={summary} />
      );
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
    document.documentElement.style.colorScheme = chosen ?? "";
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

function useSearchShortcut(): void {
  useEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      const isTyping = (event.target as Element).closest?.(
        "input, textarea, select, dialog, .editor",
      );
      if (event.key !== "/" || isTyping || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      if (!document.getElementById("search")) navigate("/skills");
      requestAnimationFrame(() => document.getElementById("search")?.focus());
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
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
