import { Archive, Compass, Download, Pencil, ShieldCheck } from "lucide";
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Detail, Done, Summary, Vetting } from "../../../src/wire.js";
import { api, request, saveDownload } from "../../core/api.js";
import { openSkill } from "../../core/pulse.js";
import { type Resource, useResource, useTitle } from "../../core/resource.js";
import { navigate, skillPath, useRoute } from "../../core/router.js";
import { capitalised, count, DISTRIBUTION_WORDS, SEVERITY_TONES } from "../../core/words.js";
import { Badge, Severity, StateBadge, Trust } from "../../parts/badges.js";
import { Dialog } from "../../parts/dialog.js";
import { FileDiffs } from "../../parts/diff.js";
import { Flag } from "../../parts/flag.js";
import { Icon } from "../../parts/icon.js";
import { Card, Empty, Failure, Loaded, Loading, lazy, Notice } from "../../parts/states.js";
import { Message, Plain } from "../../parts/text.js";
import { ActionButton, report } from "../../parts/toasts.js";
import { Capabilities, Coverage, Decision, Findings } from "../../parts/vetting.js";
import { reviewPath } from "../review/subject.js";
import { About } from "./about.js";
import { HistoryTab } from "./history.js";

const Files = lazy(async () => (await import("./files.js")).Files);

export function SkillPage({ id, summary }: { id: string; summary: Summary }): VNode {
  const detail = useResource<Detail>(skillPath(id));
  const vetting = useResource<Vetting>(skillPath(id, "vetting"));
  useTitle(detail.data?.name ?? id);
  useEffect(() => {
    openSkill.set(id);
    return () => openSkill.set(null);
  }, [id]);

  // A skill that vanishes stays on the screen, since its editor may hold an edit.
  const [last, setLast] = useState(detail.data);
  if (detail.data && detail.data !== last) setLast(detail.data);
  const skill = detail.data ?? last;
  const back = (
    <a class="button" href="/skills">
      Go to the library
    </a>
  );
  if (!skill && !detail.problem) return <Loading />;
  if (!skill && detail.problem?.code === "skill-not-found") {
    return (
      <Empty icon={Compass} title="There is no such skill">
        <p>
          <code>
            <Plain text={id} />
          </code>{" "}
          may have been renamed, archived or removed.
        </p>
        {back}
      </Empty>
    );
  }
  return (
    <>
      <Failure problem={detail.problem} actions={back} />
      {skill && <Head skill={{ ...skill, id }} summary={summary} />}
      {skill?.state === "missing" && <About skill={{ ...skill, id }} />}
      {skill && skill.state !== "missing" && <Tabs skill={{ ...skill, id }} vetting={vetting} />}
    </>
  );
}

function Head({ skill, summary }: { skill: Detail; summary: Summary }): VNode {
  const { id, name, type, version, editable, distribution, state, notice, shadowedBy, reason } =
    skill;
  const [archiving, setArchiving] = useState(false);
  const archive = async (): Promise<void> => {
    report(await api<Done>(skillPath(id, "archive"), {}));
    navigate("/archive");
  };
  const review = reviewOf(skill);
  const isInFiles = useRoute().path[2] === "files";
  return (
    <>
      <header class="page-head skill-head">
        <Flag type={type} large />
        <div class="grow">
          <h1>
            <Plain text={name} />
          </h1>
          <p class="byline">
            {state !== "missing" && <Trust of={skill.trust} />}
            <span>{capitalised(type)}</span>
            {version && (
              <span>
                <Plain text={version} />
              </span>
            )}
            <span>{DISTRIBUTION_WORDS[distribution]}</span>
            {state && distribution === "installed" && (
              <span>
                <StateBadge of={state} />
              </span>
            )}
          </p>
        </div>
        <div class="actions">
          {skill.trust !== "blacklisted" && state !== "missing" && (
            <ActionButton icon={Download} act={() => exportBundle(skill)}>
              Export
            </ActionButton>
          )}
          {editable && (
            <button type="button" class="button" onClick={() => setArchiving(true)}>
              <Icon of={Archive} />
              Archive
            </button>
          )}
          {editable && !isInFiles && (
            <a class="button primary" href={skillPath(id, "files")}>
              <Icon of={Pencil} />
              Edit
            </a>
          )}
          {review && !summary.readOnly && (
            <a class="button primary" href={review.path}>
              <Icon of={ShieldCheck} />
              {review.label}
            </a>
          )}
        </div>
      </header>
      <Failure problem={skill.problem} />
      {notice && (
        <Notice tone="warn">
          <b>
            <Message text={notice.message} />
          </b>{" "}
          <Message text={notice.hint} />
        </Notice>
      )}
      {reason && (
        <Notice
          tone={shadowedBy ? "warn" : "bad"}
          actions={
            shadowedBy && (
              <a class="button" href={skillPath(shadowedBy.id)}>
                Open that one
              </a>
            )
          }
        >
          <b>{shadowedBy ? "Shadowed." : "Broken."}</b>{" "}
          <Message
            text={shadowedBy ? `${shadowedBy.place} has the same name, and wins.` : reason}
          />
        </Notice>
      )}
      {archiving && (
        <Dialog
          title={`Archive ${name}?`}
          confirm="Archive"
          submit={archive}
          onClose={() => setArchiving(false)}
        >
          <p>
            It moves to <code>skills/_archive/</code>, where no agent looks. You can restore it at
            any time.
          </p>
        </Dialog>
      )}
    </>
  );
}

/** What is worth a reviewer's time: the lock's bytes, else the update, else those on disk. */
function reviewOf(skill: Detail): { label: string; path: string } | null {
  const { lockedAs: name, state, concerns, scope, flat, folder } = skill;
  if (name && (state === "missing" || state === "stale"))
    return { label: "Review and restore", path: reviewPath({ kind: "locked", scope, name }) };
  if (name && concerns.includes("outdated"))
    return { label: "Review the update", path: reviewPath({ kind: "update", scope, name }) };
  if (name && state === "in-step")
    return { label: "Review", path: reviewPath({ kind: "locked", scope, name }) };
  if (state === "own" || flat) return null;
  return { label: "Review", path: reviewPath({ kind: "source", scope, name: "", source: folder }) };
}

async function exportBundle({ id, name }: Detail): Promise<Done> {
  const response = await request(skillPath(id, "export"), {});
  const warned = Number(response.headers.get("Skillberth-Warnings"));
  const warning = `There ${warned === 1 ? "was" : "were"} ${count(warned, "warning")}, which \`skillberth export --dry-run\` lists in a terminal.`;
  return {
    message: `Exported ${await saveDownload(response, `${name}.zip`)}.`,
    warnings: warned > 0 ? [warning] : [],
  };
}

function Tabs({ skill, vetting }: { skill: Detail; vetting: Resource<Vetting> }): VNode {
  const [, , tab = ""] = useRoute().path;
  const report = vetting.data?.report;
  const { edits } = skill;
  const tabs: [string, string, VNode | false | undefined][] = [
    ["", "Read", false],
    [
      "files",
      "Files",
      <Badge key="files" tone="quiet">
        {skill.files.length}
      </Badge>,
    ],
    [
      "vetting",
      "Vetting",
      report && report.findings.length > 0 && (
        <Badge tone={SEVERITY_TONES[report.verdict] ?? "quiet"}>{report.findings.length}</Badge>
      ),
    ],
    ["history", "History", false],
  ];
  if (edits)
    tabs.push([
      "edits",
      "Local edits",
      <Badge key="edits" tone="warn">
        {edits.length}
      </Badge>,
    ]);

  const content = (): VNode => {
    if (tab === "files") return <Files skill={skill} report={report} />;
    if (tab === "history") return <HistoryTab skill={skill} />;
    if (tab === "edits" && edits)
      return <FileDiffs files={edits} marked={report} sides={["As installed", "On disk"]} />;
    if (tab !== "vetting") return <About skill={skill} report={report} />;
    return (
      <Loaded from={vetting} label="Vetting">
        {(data) => <VettingTab id={skill.id} {...data} />}
      </Loaded>
    );
  };
  return (
    <>
      <nav class="tabs" aria-label="Parts of the skill">
        {tabs.map(([part, label, badge]) => (
          <a
            key={part}
            href={skillPath(skill.id, part)}
            aria-current={part === tab ? "page" : undefined}
          >
            {label} {badge}
          </a>
        ))}
      </nav>
      {content()}
    </>
  );
}

function VettingTab({ id, report, decision }: Vetting & { id: string }): VNode {
  const linkTo = (place: { file: string; line: number }): string => skillPath(id, "files", place);
  return (
    <div class="split">
      <div class="stack">
        <Card title="Capabilities">
          {report.capabilities.length === 0 && (
            <p class="padded faint">No host, program, variable or grant was found.</p>
          )}
          <Capabilities of={report.capabilities} linkTo={linkTo} />
        </Card>
        <Card title="Findings" aside={<Severity of={report.verdict} />}>
          <Findings of={report.findings} linkTo={linkTo} />
        </Card>
        <Coverage of={report.coverage} />
      </div>
      <Decision of={decision} />
    </div>
  );
}
