import { ChevronDown, ChevronUp, Download } from "lucide";
import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { IndexedFile, Review, ShownFile } from "../../../src/wire.js";
import { api, downloadFile } from "../../core/api.js";
import { useLoaded } from "../../core/resource.js";
import { withQuery } from "../../core/router.js";
import { count } from "../../core/words.js";
import { Badge } from "../../parts/badges.js";
import { ChangeBadge, Diff } from "../../parts/diff.js";
import { Icon } from "../../parts/icon.js";
import { Marks, marksIn } from "../../parts/marks.js";
import { isPicture, Picture } from "../../parts/picture.js";
import { Failure, Loading, Notice } from "../../parts/states.js";
import { Plain } from "../../parts/text.js";
import { ActionButton } from "../../parts/toasts.js";
import type { Viewed } from "./viewed.js";

interface Props {
  review: Review;
  file: IndexedFile;
  /** Its text alone, and no diff. */
  isWhole: boolean;
  line?: number;
  sides: [string, string];
  viewed: Viewed;
  step(by: number): void;
}

export function FileView(props: Props): VNode {
  const { review, file, viewed, step } = props;
  const { path, change, executable } = file;
  const address = withQuery(`/review/${review.key}/file`, { path });
  const { data, problem, key } = useLoaded(address, () => api<ShownFile>(address));
  return (
    <section class="card file-view" aria-label="The open file">
      <header>
        <code class="path">
          <Plain text={path} />
        </code>
        {change && <ChangeBadge of={change} />}
        {executable && <Badge tone="warn">Executable</Badge>}
        <div class="actions">
          <label class="choice">
            <input
              type="checkbox"
              checked={viewed.has(file)}
              onChange={(event) => viewed.set(file, event.currentTarget.checked)}
            />
            Viewed
          </label>
          <button type="button" class="button" aria-label="Previous file" onClick={() => step(-1)}>
            <Icon of={ChevronUp} />
          </button>
          <button type="button" class="button" aria-label="Next file" onClick={() => step(1)}>
            <Icon of={ChevronDown} />
          </button>
        </div>
      </header>
      {key !== address && <Loading />}
      {key === address && <Failure problem={problem} />}
      {key === address &&
        data &&
        (data.lines ? <Text {...props} shown={data} /> : <NoText {...props} shown={data} />)}
    </section>
  );
}

function Text({ review, file, isWhole, line, sides, shown }: Props & { shown: ShownFile }): VNode {
  const [isRevealed, setRevealed] = useState(false);
  const secrets = Object.keys(shown.masked).length;
  const lines = useMemo(
    () =>
      (shown.lines ?? []).map((text, index) =>
        isRevealed ? text : (shown.masked[index + 1] ?? text),
      ),
    [shown, isRevealed],
  );
  const isPlain = isWhole || shown.hunks.length === 0;
  const { findings, capabilities } = review.report;
  const marked = { findings, capabilities: isWhole ? capabilities : review.capabilities.added };
  const reveal = (
    <button type="button" class="button" onClick={() => setRevealed(!isRevealed)}>
      {isRevealed ? "Mask" : "Reveal"}
    </button>
  );
  return (
    <>
      {secrets > 0 && (
        <Notice tone="info" actions={reveal}>
          What looks like a secret is {isRevealed ? "shown" : "masked"} on {count(secrets, "line")}.
          An approval covers the real text.
        </Notice>
      )}
      {lines.length === 0 && isPlain && <p class="padded faint">This file is empty.</p>}
      <Diff
        key={`${isPlain} ${line}`}
        {...{ lines, line }}
        hunks={isPlain ? undefined : shown.hunks}
        sides={isPlain ? undefined : sides}
        single={isPlain || file.change === "added"}
        marks={marksIn(file.path, marked)}
      />
    </>
  );
}

function NoText({ review, file: { path }, shown }: Props & { shown: ShownFile }): VNode {
  const source = withQuery(`/review/${review.key}/bytes`, { path });
  return (
    <div class="preview">
      {isPicture(path) ? <Picture source={source} alt={path} /> : <p class="faint">{shown.note}</p>}
      <Marks of={marksIn(path, review.report)} />
      <ActionButton icon={Download} act={() => downloadFile(source, path)}>
        Download
      </ActionButton>
    </div>
  );
}
