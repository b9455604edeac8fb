import { Archive, Compass, Download, Pencil, ShieldCheck } from "lucide";
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Detail, Vetting } from "../../../src/wire.js";
import { perform } from "../../core/api.js";
import { openSkill } from "../../core/pulse.js";
import { type Resource, useResource, useTitle } from "../../core/resource.js";
import { reviewPath, skillPath, useRoute } from "../../core/router.js";
import { capitalised, DISTRIBUTION_WORDS, SEVERITY_TONES } from "../../core/words.js";
import { Badge, Severity, StateBadge, Trust } from "../../parts/badges.js";
import { Choice, Dialog } from "../../parts/dialog.js";
import { FileDiffs } from "../../parts/diff.js";
import { Flag } from "../../parts/flag.js";
import { Icon } from "../../parts/icon.js";
import { act } from "../../parts/question.js";
import { Card, Empty, Failure, Loaded, Loading, lazy, Notices } from "../../parts/states.js";
import { Steps } from "../../parts/steps.js";
import { Plain } from "../../parts/text.js";
import { ActionButton } from "../../parts/toasts.js";
import { Capabilities, Coverage, Decision, Findings, Signatures } from "../../parts/vetting.js";
import { About } from "./about.js";
import { HistoryTab } from "./history.js";

const Files = lazy(async () => (await import("./files.js")).Files);

export function SkillPage({ id }: { id: string }): VNode {
  const detail = useResource<Detail>(skillPath(id));
  const vetting = useResource<Vetting>(skillPath(id, "vetting"));
  useTitle(detail.data?.name ?? id);
  useEffect(() => {
    openSkill.set(id);
    return () => openSkill.set(null);
  }, [id]);

  // A skill that vanishes keeps its tabs on the screen, since its editor may hold an edit.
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
      {detail.data && <Head skill={{ ...detail.data, id }} />}
      {skill?.state === "missing" && <About skill={{ ...skill, id }} />}
      {skill && skill.state !== "missing" && <Tabs skill={{ ...skill, id }} vetting={vetting} />}
    </>
  );
}

function Head({ skill }: { skill: Detail }): VNode {
  const { id, name, type, version, editable, distribution, state, notices, steps, review } = skill;
  const [archiving, setArchiving] = useState(false);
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
            {state && <span>{DISTRIBUTION_WORDS[distribution]}</span>}
            {state && distribution === "installed" && (
              <span>
                <StateBadge of={state} />
              </span>
            )}
          </p>
        </div>
        <div class="actions">
          <Steps of={steps} />
          {!editable && skill.trust !== "blacklisted" && skill.digest !== null && (
            <ActionButton icon={Download} act={() => perform(skillPath(id, "export"), {})}>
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
          {review && (
            <a class="button primary" href={reviewPath(review.subject)}>
              <Icon of={ShieldCheck} />
              {review.label}
            </a>
          )}
        </div>
      </header>
      <Failure problem={skill.problem} />
      <Notices of={notices} />
      {archiving && <ArchiveDialog skill={skill} onClose={() => setArchiving(false)} />}
    </>
  );
}

function ArchiveDialog({ skill, onClose }: { skill: Detail; onClose(): void }): VNode {
  const { id, name, installedAt } = skill;
  const archive = (form: FormData): Promise<void> =>
    act(skillPath(id, "archive"), Object.fromEntries(form));
  return (
    <Dialog title={`Archive ${name}?`} confirm="Archive" submit={archive} onClose={onClose}>
      <p>
        It moves to <code>skills/_archive/</code>, where no agent looks. You can restore it at any
        time.
      </p>
      {installedAt.length > 0 && (
        <Choice
          type="checkbox"
          name="removeCopies"
          value="yes"
          chosen
          hint={<Plain text={`Agents would go on using it from ${installedAt.join(", ")}.`} />}
        >
          Also remove what was installed from it
        </Choice>
      )}
    </Dialog>
  );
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
    if (tab === "edits" && skill.state === "edited")
      return (
        <p class="card padded faint">
          The bytes that it was installed with are not on this machine, so the edit cannot be told
          from the rest.
        </p>
      );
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
      <div class="stack">
        <Decision of={decision} />
        <Signatures of={decision} />
      </div>
    </div>
  );
}
