import type { VNode } from "preact";
import type { Detail, Vetting } from "../../../src/wire.js";
import type { Resource } from "../../core/resource.js";
import { skillPath, useRoute } from "../../core/router.js";
import { SEVERITY_TONES, type Tone } from "../../core/words.js";
import { Badge, Severity } from "../../parts/badges.js";
import { FileDiffs } from "../../parts/diff.js";
import { Card, Loaded, lazy } from "../../parts/states.js";
import { Capabilities, Coverage, Decision, Findings, Signatures } from "../../parts/vetting.js";
import { About } from "./about.js";
import { HistoryTab } from "./history.js";

const Files = lazy(async () => (await import("./files.js")).Files);

interface Props {
  skill: Detail;
  vetting: Resource<Vetting>;
}

interface Tab {
  part: string;
  label: string;
  tally?: { count: number; tone: Tone };
}

export function Tabs(props: Props): VNode {
  const { skill, vetting } = props;
  const [, , open = ""] = useRoute().path;
  return (
    <>
      <nav class="tabs" aria-label="Parts of the skill">
        {tabsOf(skill, vetting.data?.report).map(({ part, label, tally }) => (
          <a
            key={part}
            href={skillPath(skill.id, part)}
            aria-current={part === open ? "page" : undefined}
          >
            {label} {tally && <Badge tone={tally.tone}>{tally.count}</Badge>}
          </a>
        ))}
      </nav>
      <Content {...props} part={open} />
    </>
  );
}

function tabsOf({ files, edits }: Detail, report?: Vetting["report"]): Tab[] {
  const findings = report?.findings.length
    ? { count: report.findings.length, tone: SEVERITY_TONES[report.verdict] ?? "quiet" }
    : undefined;
  const tabs: Tab[] = [
    { part: "", label: "Read" },
    { part: "files", label: "Files", tally: { count: files.length, tone: "quiet" } },
    { part: "vetting", label: "Vetting", tally: findings },
    { part: "history", label: "History" },
  ];
  if (edits)
    tabs.push({
      part: "edits",
      label: "Local edits",
      tally: { count: edits.length, tone: "warn" },
    });
  return tabs;
}

function Content({ skill, vetting, part }: Props & { part: string }): VNode {
  const report = vetting.data?.report;
  if (part === "files") return <Files skill={skill} report={report} />;
  if (part === "history") return <HistoryTab skill={skill} />;
  if (part === "vetting") {
    return (
      <Loaded from={vetting} label="Vetting">
        {(data) => <VettingTab id={skill.id} {...data} />}
      </Loaded>
    );
  }
  if (part === "edits" && skill.edits) {
    return <FileDiffs files={skill.edits} marked={report} sides={["As installed", "On disk"]} />;
  }
  if (part === "edits" && skill.state === "edited") {
    return (
      <p class="card padded faint">
        The bytes that it was installed with are not on this machine, so the edit cannot be told
        from the rest.
      </p>
    );
  }
  return <About skill={skill} report={report} />;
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
