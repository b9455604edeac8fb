import type { VNode } from "preact";
import type { Agents, Guard, Plugin } from "../../src/wire.js";
import { useResource, useTitle } from "../core/resource.js";
import { reviewPath } from "../core/router.js";
import { count, moment, type Tone } from "../core/words.js";
import { Badge, Trust } from "../parts/badges.js";
import { Card, Loaded, PageHead, Warnings } from "../parts/states.js";
import { Steps } from "../parts/steps.js";
import { Message, Plain } from "../parts/text.js";
import { ReviewRow } from "./review/row.js";

const GUARD_WORDS: Record<Guard["state"], [string, Tone]> = {
  on: ["On", "good"],
  warns: ["Only warns", "warn"],
  faulty: ["Needs attention", "bad"],
  off: ["Off", "quiet"],
};

export function AgentsPage(): VNode {
  useTitle("Agents");
  return (
    <>
      <PageHead
        title="Agents"
        lead="Whether each asks before it uses a skill, and the plugins that it runs."
      />
      <Loaded from={useResource<Agents>("/agents")}>
        {({ guards, refusals, plugins, warnings }) => (
          <>
            <Warnings of={warnings} />
            <Card title="Guard">
              <ul class="rows roomy">
                {guards.map((guard) => (
                  <GuardRow key={`${guard.agent} ${guard.file}`} {...guard} />
                ))}
              </ul>
            </Card>
            {refusals.length > 0 && <Refusals of={refusals} />}
            <Card title="Plugins">
              {plugins.length === 0 && <p class="padded faint">No agent has a plugin installed.</p>}
              <ul class="rows roomy linked">
                {plugins.map((plugin) => (
                  <PluginRow key={`${plugin.subject.name} ${plugin.name}`} {...plugin} />
                ))}
              </ul>
            </Card>
          </>
        )}
      </Loaded>
    </>
  );
}

function GuardRow({ agent, state, file, notes, steps }: Guard): VNode {
  const [label, tone] = GUARD_WORDS[state];
  return (
    <li>
      <div class="grow">
        <b>{agent}</b>{" "}
        <span class="version">
          <Plain text={file ?? ""} />
        </span>
        {notes.map((note) => (
          <small key={note}>
            <Message text={note} />
          </small>
        ))}
      </div>
      <Badge tone={tone}>{label}</Badge>
      <Steps of={steps} />
    </li>
  );
}

function Refusals({ of }: { of: Agents["refusals"] }): VNode {
  return (
    <Card title="Stopped in the last 30 days" aside={<a href="/review">Review</a>}>
      <ul class="rows">
        {of.map(({ agent, name, outcome, times, last }) => (
          <li key={`${agent} ${name} ${outcome}`}>
            <b class="grow">
              <Plain text={name} />
            </b>
            <span class="faint">
              <Plain
                text={`${outcome} ${count(times, "time")} in ${agent}, last on ${moment(last)}`}
              />
            </span>
          </li>
        ))}
      </ul>
    </Card>
  );
}

function PluginRow({
  name,
  version,
  agent,
  scope,
  trust,
  note,
  components,
  subject,
}: Plugin): VNode {
  const kinds = [...Map.groupBy(components, ({ kind }) => kind)].map(
    ([kind, all]) => `${kind}: ${all.length}`,
  );
  return (
    <ReviewRow
      name={name}
      version={version}
      href={reviewPath(subject)}
      details={[agent, scope, ...kinds, note]}
    >
      <Trust of={trust} />
    </ReviewRow>
  );
}
