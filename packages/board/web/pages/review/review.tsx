import { ArrowRight, Globe } from "lucide";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import {
  type Place,
  type Problem,
  type Review,
  SUBJECT_TERMS,
  type Subject,
  type Summary,
} from "../../../src/wire.js";
import { api } from "../../core/api.js";
import { allowNetwork, mayUseNetwork } from "../../core/network.js";
import { useLoaded, useTitle } from "../../core/resource.js";
import { reviewPath, useRoute } from "../../core/router.js";
import { useStore } from "../../core/store.js";
import { shortDigest } from "../../core/words.js";
import { Severity, Trust } from "../../parts/badges.js";
import { Icon } from "../../parts/icon.js";
import { acts } from "../../parts/question.js";
import { Card, Empty, Failure, Loading, Notices, PageHead, Warnings } from "../../parts/states.js";
import { Plain } from "../../parts/text.js";
import { Capabilities, Coverage, Decision, Findings, Signatures } from "../../parts/vetting.js";
import { Actions } from "./actions.js";
import { Files } from "./files.js";
import { Offers } from "./offers.js";

/** Unlike every other page, this one does not follow the disk: a reviewer judges what was shown. */
export function ReviewPage({ summary }: { summary: Summary }): VNode {
  const { path, query } = useRoute();
  const { name = "", scope = summary.scopes[0] } = query;
  const terms = Object.fromEntries(SUBJECT_TERMS.map((term) => [term, query[term]]));
  const named = { ...terms, kind: path[1], name, scope } as Subject;
  const subject = { ...named, online: mayUseNetwork(named) };
  const [reads, setReads] = useState(0);
  const reread = (): void => setReads((before) => before + 1);
  const key = `${subject.online}`;
  const {
    data,
    problem,
    key: answered,
  } = useLoaded(key, () => api<Review>("/review/read", subject), reads + useStore(acts));
  useTitle(`Review ${data?.name ?? name}`);

  if (answered !== key)
    return <Loading label={subject.online ? "Fetching and vetting" : "Reading and vetting"} />;
  if (data) return <Screen review={data} {...{ subject }} />;
  if (problem?.code === "skill-choice-needed") return <Offers subject={subject} />;
  return <Unread {...{ subject, problem, reread }} />;
}

function Unread(props: { subject: Subject; problem: Problem | null; reread(): void }): VNode {
  const { subject, problem, reread } = props;
  const goOnline = (): void => {
    allowNetwork(subject);
    reread();
  };
  if (subject.online || !problem?.code.includes("offline")) {
    const actions = (
      <>
        <a class="button" href="/review">
          Back
        </a>
        <button type="button" class="button primary" onClick={reread}>
          Try again
        </button>
      </>
    );
    return (
      <>
        <PageHead title="Review" lead={<Plain text={subject.source ?? subject.name} />} />
        <Failure problem={problem} actions={actions} />
      </>
    );
  }
  return (
    <Empty icon={Globe} title="This has to be fetched">
      <p>
        <code>
          <Plain text={subject.source ?? subject.name} />
        </code>{" "}
        is not on this machine, and the board uses the network only when you say so.
      </p>
      <button type="button" class="button primary" onClick={goOnline}>
        Use the network
      </button>
    </Empty>
  );
}

function Screen(props: { review: Review; subject: Subject }): VNode {
  const { review, subject } = props;
  const { name, version, from, baseline, report, decision, capabilities, fresh, components } =
    review;
  const { view } = useRoute().query;
  const linkTo = (place: Place): string => reviewPath(subject, { view, ...place });
  const { added, removed } = capabilities;
  const before =
    baseline &&
    `${baseline.kind === "approved" ? "Approved" : "Installed"} ${baseline.version ?? ""}`;
  const after = `${review.placement === "in-place" ? "In place" : "Incoming"} ${version ?? ""}`;
  const kept = report.capabilities.filter(
    (one) => !added.some(({ kind, value }) => kind === one.kind && value === one.value),
  );
  return (
    <>
      <header class="page-head review-head">
        <div class="grow">
          <h1>
            <a href="/review">Review</a> <Plain text={name} />
          </h1>
          <p class="byline">
            <Trust of={decision.class} />
            <span>
              <Plain text={from} />
            </span>
          </p>
        </div>
        <Actions {...props} />
      </header>
      <div class="passage">
        {baseline && before && <Revision label={before} digest={baseline.digest} />}
        {baseline && <Icon of={ArrowRight} />}
        <Revision label={after} digest={report.digest} />
        <p class={`ruling ${decision.allowed ? "good" : "warn"}`} role="status">
          {ruling(review)}
        </p>
      </div>
      <Notices of={review.notices} />
      <Warnings of={review.warnings} />
      <div class="split">
        <div class="stack">
          {components.length > 0 && <Components of={components} linkTo={linkTo} />}
          <Card
            title={baseline ? "Capability changes" : "Capabilities"}
            aside={
              baseline && (
                <span class="faint">
                  {added.length} gained, {removed.length} lost, {kept.length} as before
                </span>
              )
            }
          >
            <Capabilities of={added} change="gained" linkTo={linkTo} />
            <Capabilities of={removed} change="lost" />
            {added.length + removed.length === 0 && (
              <p class="padded faint">
                {baseline
                  ? "None was gained or lost. Its wording may still have changed what an agent does."
                  : "No host, program, variable or grant was found."}
              </p>
            )}
            {report.capabilitiesIncomplete && (
              <p class="padded faint">Some code was not read, so it may do more than is listed.</p>
            )}
            {kept.length > 0 && (
              <details class="kept">
                <summary>Those it had before</summary>
                <Capabilities of={kept} linkTo={linkTo} />
              </details>
            )}
          </Card>
          <Card title="Findings" aside={<Severity of={report.verdict} />}>
            <Findings of={report.findings} fresh={fresh} linkTo={linkTo} />
          </Card>
        </div>
        <div class="stack">
          <Signatures of={decision} />
          <Decision of={decision} />
          <Coverage of={report.coverage} />
        </div>
      </div>
      <Files {...{ review, subject }} sides={[before ?? "Nothing", after]} />
    </>
  );
}

function Components({
  of,
  linkTo,
}: {
  of: Review["components"];
  linkTo(place: Place): string;
}): VNode {
  const brought = of.map(({ kind, name, file }) => ({ kind, value: name, file }));
  return (
    <Card title="What the plugin brings, besides skills">
      <Capabilities of={brought} linkTo={linkTo} />
    </Card>
  );
}

function Revision({ label, digest }: { label: string; digest: string }): VNode {
  return (
    <p class="revision">
      <b>
        <Plain text={label} />
      </b>
      <code title={digest}>{shortDigest(digest)}</code>
    </p>
  );
}

const PLACEMENTS = {
  absent: "Policy allows these bytes.",
  "in-place": "Policy allows these bytes, and they are in place.",
  edited: "Policy allows these bytes, but the copy on disk has been edited.",
};

function ruling({ decision, placement }: Review): string {
  const { allowed, approvable, approvals } = decision;
  if (allowed) return PLACEMENTS[placement];
  if (!approvable) return "Refused, and no approval can change that.";
  return approvals.shortfall
    ? `${approvals.shortfall}.`
    : "Refused until someone approves these exact bytes.";
}
