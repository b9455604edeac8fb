import { ArrowRight, ChevronRight, Globe } from "lucide";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Offered, Problem, Review, Subject, Summary } from "../../../src/wire.js";
import { api } from "../../core/api.js";
import { useLoaded, useTitle } from "../../core/resource.js";
import { useRoute } from "../../core/router.js";
import { count, shortDigest } from "../../core/words.js";
import { Severity, Trust } from "../../parts/badges.js";
import { FileDiffs } from "../../parts/diff.js";
import { Icon } from "../../parts/icon.js";
import { Card, Empty, Failure, Loaded, Loading, PageHead, Warnings } from "../../parts/states.js";
import { Plain } from "../../parts/text.js";
import { Capabilities, Coverage, Decision, Findings } from "../../parts/vetting.js";
import { Actions } from "./actions.js";
import { allowNetwork, mayUseNetwork, reviewPath } from "./subject.js";

/** Unlike every other page, this one does not follow the disk: a reviewer judges what was shown. */
export function ReviewPage({ summary }: { summary: Summary }): VNode {
  const { path, query } = useRoute();
  const { name = "", scope = summary.scopes[0], source } = query;
  const named = { kind: path[1], name, scope, source } as Subject;
  const subject = { ...named, online: mayUseNetwork(named) };
  const [reads, setReads] = useState(0);
  const reread = (): void => setReads((before) => before + 1);
  const key = `${subject.online}`;
  const {
    data,
    problem,
    key: answered,
  } = useLoaded(key, () => api<Review>("/review/read", subject), reads);
  useTitle(`Review ${data?.name ?? name}`);

  if (answered !== key) return <Loading label="Reading and vetting" />;
  if (data) return <Screen review={data} {...{ subject, summary, reread }} />;
  if (problem?.code === "skill-choice-needed") return <Choices subject={subject} />;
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

function Choices({ subject }: { subject: Subject }): VNode {
  return (
    <Loaded from={useLoaded("", () => api<Offered>("/review/list", subject))}>
      {({ skills, warnings }) => (
        <>
          <PageHead
            title="Choose a skill"
            lead={<Plain text={`${subject.source} holds ${count(skills.length, "skill")}.`} />}
          />
          <Warnings of={warnings} />
          <ul class="card rows roomy linked">
            {skills.map(({ name, path, version, description }) => {
              const isUnique = skills.filter((other) => other.name === name).length === 1;
              return (
                <li key={`${name} ${path}`}>
                  <div class="grow">
                    <a href={reviewPath({ ...subject, name: isUnique ? name : path })}>
                      <Plain text={name} />
                    </a>{" "}
                    <span class="version">
                      <Plain text={isUnique ? (version ?? "") : path} />
                    </span>
                    <small class="clip">
                      <Plain text={description ?? ""} />
                    </small>
                  </div>
                  <Icon of={ChevronRight} />
                </li>
              );
            })}
          </ul>
        </>
      )}
    </Loaded>
  );
}

function Screen(props: {
  review: Review;
  subject: Subject;
  summary: Summary;
  reread(): void;
}): VNode {
  const { name, version, from, baseline, report, decision, capabilities, files, fresh, warnings } =
    props.review;
  const { added, removed } = capabilities;
  const before =
    baseline &&
    `${baseline.kind === "approved" ? "Approved" : "Installed"} ${baseline.version ?? ""}`;
  const after = `${props.review.installed ? "In place" : "Incoming"} ${version ?? ""}`;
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
          {ruling(props.review)}
        </p>
      </div>
      <Warnings of={warnings} />
      <div class="split">
        <div class="stack">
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
            <Capabilities of={added} change="gained" />
            <Capabilities of={removed} change="lost" />
            {added.length + removed.length === 0 && (
              <p class="padded faint">
                {baseline
                  ? "None was gained or lost. Its wording may still have changed what an agent does."
                  : "No host, program, variable or grant was found."}
              </p>
            )}
            {kept.length > 0 && (
              <details class="kept">
                <summary>Those it had before</summary>
                <Capabilities of={kept} />
              </details>
            )}
          </Card>
          <Card title="Findings" aside={<Severity of={report.verdict} />}>
            <Findings of={report.findings} fresh={baseline ? fresh : []} />
          </Card>
        </div>
        <div class="stack">
          <Decision of={decision} />
          <Coverage of={report.coverage} />
        </div>
      </div>
      <h2 class="section-title">
        {baseline ? `${count(files.length, "file")} changed` : count(files.length, "file")}
      </h2>
      <FileDiffs
        key={report.digest}
        files={files}
        marked={{ findings: report.findings, capabilities: added }}
        sides={[before ?? "Nothing", after]}
      />
    </>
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

function ruling({ decision, installed }: Review): string {
  if (decision.allowed)
    return installed
      ? "Policy allows these bytes, and they are in place."
      : "Policy allows these bytes.";
  return decision.approvable
    ? "Refused until someone approves these exact bytes."
    : "Refused, and no approval can change that.";
}
