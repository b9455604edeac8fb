// A review's files: an index, and one file at a time beside it. The address says which.
import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Finding, IndexedFile, Review, Subject } from "../../../src/wire.js";
import { useKeys } from "../../core/keys.js";
import { navigate, reviewPath, useRoute } from "../../core/router.js";
import { count } from "../../core/words.js";
import { FileIndex } from "./file-index.js";
import { FileView } from "./file-view.js";
import { useViewed } from "./viewed.js";

export function Files(props: { review: Review; subject: Subject; sides: [string, string] }): VNode {
  const { review, subject, sides } = props;
  const { file: asked, line, view } = useRoute().query;
  const hasDiff = review.files.some(({ change }) => change !== null);
  const isWhole = !hasDiff || view === "whole";
  const viewed = useViewed(review.name);

  const all = useMemo(() => inReadingOrder(review.files), [review.files]);
  const listed = useMemo(
    () => all.filter(({ change }) => change !== (isWhole ? "removed" : "same")),
    [all, isWhole],
  );
  const findings = useMemo(() => inOrderOf(all, review.report.findings), [all, review.report]);
  const file = all.find(({ path }) => path === asked) ?? listed[0];

  const linkTo = (path: string, at?: number): string =>
    reviewPath(subject, { view, file: path, line: at });
  const go = (path?: string, at?: number): void => {
    if (path !== undefined) navigate(linkTo(path, at), { replace: true });
  };
  const stepFile = (by: number): void => go(listed[listed.indexOf(file as IndexedFile) + by]?.path);
  const stepFinding = (by: 1 | -1): void => {
    const rankOf = (path?: string): number => all.findIndex((one) => one.path === path);
    const here = rankOf(file?.path);
    const isBeyond = (one: Finding): boolean =>
      (rankOf(one.file) - here || one.line - Number(line ?? 0)) * by > 0;
    const found = by > 0 ? findings.find(isBeyond) : findings.findLast(isBeyond);
    go(found?.file, found?.line);
  };
  useKeys({
    j: () => stepFile(1),
    k: () => stepFile(-1),
    n: () => stepFinding(1),
    p: () => stepFinding(-1),
    v: () => file && viewed.set(file, !viewed.has(file)),
  });

  const section = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    if (asked !== undefined && !line) section.current?.scrollIntoView();
  }, [asked]);

  const changed = all.filter(({ change }) => change !== "same").length;
  return (
    <section class="stack review-files" aria-label="Files" ref={section}>
      <div class="actions">
        {hasDiff ? (
          <nav class="tabs grow" aria-label="What to read">
            <a href={reviewPath(subject)} aria-current={isWhole ? undefined : "page"}>
              {count(changed, "file")} changed
            </a>
            <a
              href={reviewPath(subject, { view: "whole" })}
              aria-current={isWhole ? "page" : undefined}
            >
              Whole skill
            </a>
          </nav>
        ) : (
          <h2 class="section-title grow">{count(all.length, "file")}</h2>
        )}
        <p class="keys faint">
          <kbd>j</kbd> <kbd>k</kbd> files <kbd>n</kbd> <kbd>p</kbd> findings <kbd>v</kbd> viewed
        </p>
      </div>
      <div class="browser">
        <FileIndex
          files={listed}
          open={file}
          showsChanges={!isWhole}
          {...{ findings, viewed, linkTo }}
        />
        {file && (
          <FileView
            {...{ review, file, viewed, sides }}
            isWhole={isWhole && file.change !== "removed"}
            line={Number(line) || undefined}
            step={stepFile}
          />
        )}
      </div>
    </section>
  );
}

/** What an agent reads first is what a reviewer should. Then folder by folder. */
function inReadingOrder(files: readonly IndexedFile[]): IndexedFile[] {
  const keyOf = ({ path }: IndexedFile): string =>
    path.toLowerCase() === "skill.md" ? "" : path.replace(/[^/]*$/, "\0$&");
  const keyed = files.map((file) => ({ file, key: keyOf(file) }));
  return keyed.sort((left, right) => (left.key < right.key ? -1 : 1)).map(({ file }) => file);
}

function inOrderOf(files: readonly IndexedFile[], findings: readonly Finding[]): Finding[] {
  const ranks = new Map(files.map(({ path }, index) => [path, index]));
  const rankOf = ({ file }: Finding): number => ranks.get(file) as number;
  return findings
    .filter(({ file }) => ranks.has(file))
    .sort((left, right) => rankOf(left) - rankOf(right) || left.line - right.line);
}
