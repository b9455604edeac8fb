import { Check } from "lucide";
import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Finding, IndexedFile } from "../../../src/wire.js";
import { count, SEVERITY_TONES } from "../../core/words.js";
import { Badge } from "../../parts/badges.js";
import { Tally } from "../../parts/diff.js";
import { Icon } from "../../parts/icon.js";
import { Plain } from "../../parts/text.js";
import type { Viewed } from "./viewed.js";

/** As in the style sheet. Only the rows in sight are drawn, so each has to be this tall. */
const ROW_PX = 28;
const ROWS_DRAWN = 80;

interface Props {
  files: readonly IndexedFile[];
  open?: IndexedFile;
  findings: readonly Finding[];
  showsChanges: boolean;
  viewed: Viewed;
  linkTo(path: string): string;
}

export function FileIndex({ files, open, findings, showsChanges, viewed, linkTo }: Props): VNode {
  const [filter, setFilter] = useState("");
  const [only, setOnly] = useState("");
  const [top, setTop] = useState(0);
  const byFile = useMemo(() => Map.groupBy(findings, ({ file }) => file), [findings]);
  const rows = files.filter(
    (file) =>
      file.path.toLowerCase().includes(filter.toLowerCase()) &&
      (only !== "flagged" || byFile.has(file.path)) &&
      (only !== "unviewed" || !viewed.has(file)),
  );

  const list = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const [box, at] = [list.current as HTMLElement, rows.indexOf(open as IndexedFile) * ROW_PX];
    const isInSight = at >= box.scrollTop && at + ROW_PX <= box.scrollTop + box.clientHeight;
    if (at >= 0 && !isInSight) box.scrollTop = at - box.clientHeight / 2;
  }, [open?.path]);

  const first = Math.max(0, Math.min(Math.floor(top / ROW_PX) - 10, rows.length - ROWS_DRAWN));
  return (
    <nav class="card file-index" aria-label="File index">
      <header>
        <input
          type="search"
          aria-label="Filter the files"
          placeholder="Filter"
          onInput={(event) => setFilter(event.currentTarget.value)}
        />
        <select aria-label="Which files" onChange={(event) => setOnly(event.currentTarget.value)}>
          <option value="">All</option>
          <option value="flagged">With findings</option>
          <option value="unviewed">Not viewed</option>
        </select>
      </header>
      <div class="scroller" ref={list} onScroll={(event) => setTop(event.currentTarget.scrollTop)}>
        <ul style={{ height: `${rows.length * ROW_PX}px`, paddingTop: `${first * ROW_PX}px` }}>
          {rows.slice(first, first + ROWS_DRAWN).map((file) => (
            <li key={file.path}>
              <a
                href={linkTo(file.path)}
                title={file.path}
                aria-current={file === open ? "page" : undefined}
              >
                <Path of={file.path} />
                <Found of={byFile.get(file.path) ?? []} />
                {showsChanges && <Tally {...file} />}
                {viewed.has(file) && (
                  <span class="viewed" role="img" aria-label="Viewed">
                    <Icon of={Check} />
                  </span>
                )}
              </a>
            </li>
          ))}
        </ul>
      </div>
      <footer class="faint" aria-live="polite">
        {count(files.filter(viewed.has).length)} of {count(files.length)} viewed
      </footer>
    </nav>
  );
}

/** The folder gives way before the name does. */
function Path({ of }: { of: string }): VNode {
  const cut = of.lastIndexOf("/") + 1;
  return (
    <span class="grow file-path">
      <span class="clip faint">
        <Plain text={of.slice(0, cut)} />
      </span>
      <span class="clip">
        <Plain text={of.slice(cut)} />
      </span>
    </span>
  );
}

function Found({ of }: { of: readonly Finding[] }): VNode | null {
  const worst = ["block", "review", "note"].find((level) =>
    of.some(({ severity }) => severity === level),
  );
  if (!worst) return null;
  return (
    <Badge tone={SEVERITY_TONES[worst] ?? "quiet"} title={count(of.length, "finding")}>
      {of.length}
    </Badge>
  );
}
