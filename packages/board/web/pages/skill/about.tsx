import { RefreshCw } from "lucide";
import type { ComponentChildren, VNode } from "preact";
import type { Detail, GraphNode, Vetting } from "../../../src/wire.js";
import { api } from "../../core/api.js";
import { withQuery } from "../../core/router.js";
import { count, moment, shortDigest } from "../../core/words.js";
import { Badge, CentralBadge, NodeLink } from "../../parts/badges.js";
import { Markdown } from "../../parts/markdown.js";
import { marksIn } from "../../parts/marks.js";
import { Card } from "../../parts/states.js";
import { Message, Plain } from "../../parts/text.js";
import { ActionButton } from "../../parts/toasts.js";
import { Diagnostics } from "./diagnostics.js";

export function About({ skill, report }: { skill: Detail; report?: Vetting["report"] }): VNode {
  const { id, name, body, bodyLine, files, entry, description, needs, neededBy, diagnostics } =
    skill;
  return (
    <div class="split">
      <div class="stack">
        {diagnostics.length > 0 && (
          <Card title="Validation">
            <Diagnostics id={id} of={diagnostics} />
          </Card>
        )}
        <article class="card reading">
          <p class="description">
            <Plain
              text={
                description ??
                (skill.state === "missing"
                  ? "There is nothing to read until it is restored."
                  : "It has no description.")
              }
            />
          </p>
          <Markdown
            text={body}
            firstLine={bodyLine}
            id={id}
            files={files}
            marks={marksIn(entry, report)}
          />
        </article>
      </div>
      <div class="stack">
        <Facts skill={skill} />
        {skill.state !== "missing" && <Sightings skill={skill} />}
        {needs.length + neededBy.length > 0 && (
          <Card
            title="Links"
            aside={<a href={withQuery("/graph", { focus: name })}>In the graph</a>}
          >
            <dl class="facts">
              <Links label="Needs" nodes={needs} />
              <Links label="Needed by" nodes={neededBy} />
            </dl>
          </Card>
        )}
      </div>
    </div>
  );
}

function Facts({ skill }: { skill: Detail }): VNode {
  const {
    id,
    place,
    scope,
    facts,
    otherPlaces,
    source,
    lockedAs,
    digest,
    loads,
    lastLoad,
    index,
    central,
    distribution,
  } = skill;
  const hasCentral = lockedAs !== null || distribution === "own";
  const check = hasCentral && (
    <ActionButton
      icon={RefreshCw}
      title="Ask its source or registry, which may use the network"
      act={() => api("/check", { id })}
    >
      Check
    </ActionButton>
  );
  return (
    <Card title="Facts" aside={check}>
      <dl class="facts">
        <Fact label="Place">{place}</Fact>
        <Fact label="Also in">{otherPlaces.join(", ")}</Fact>
        <Fact label="Scope">{scope}</Fact>
        <Fact label="Source">{source}</Fact>
        <Fact label="Author">{facts.author}</Fact>
        <Fact label="Licence">{facts.license}</Fact>
        <Fact label="Tags">{facts.tags.join(", ")}</Fact>
        <Fact label="Digest">{digest && <code title={digest}>{shortDigest(digest)}</code>}</Fact>
        <Fact label="Index">
          {index && (index === "stale" ? "Behind the files" : "Matches the files")}
        </Fact>
        <Fact label="Central">
          {hasCentral && (central ? <CentralBadge of={central} /> : "Not checked")}
        </Fact>
        <Fact label="Used">
          {lastLoad ? `${count(loads, "time")}, last on ${moment(lastLoad)}` : "Never"}
        </Fact>
      </dl>
    </Card>
  );
}

function Fact({ label, children }: { label: string; children: ComponentChildren }): VNode | null {
  if (!children) return null;
  return (
    <>
      <dt>{label}</dt>
      <dd>{typeof children === "string" ? <Plain text={children} /> : children}</dd>
    </>
  );
}

function Links({ label, nodes }: { label: string; nodes: GraphNode[] }): VNode {
  return (
    <Fact label={label}>
      {nodes.length > 0 && nodes.map((node) => <NodeLink key={node.key} node={node} />)}
    </Fact>
  );
}

function Sightings({ skill: { sightings, agents, installedAt } }: { skill: Detail }): VNode {
  const unseen =
    installedAt.length > 0
      ? `Agents read what was installed from it, in ${installedAt.join(", ")}.`
      : "No agent on this machine reads its folder. Installing it puts it where they look.";
  return (
    <Card title="Agents">
      {sightings.length === 0 && (
        <p class="padded faint">
          <Plain text={agents ? unseen : "Looking…"} />
        </p>
      )}
      <ul class="rows">
        {sightings.map(({ agent, status, reason }) => (
          <li key={agent}>
            <p class="grow">
              {agent}
              {reason && (
                <small>
                  <Message text={reason} />
                </small>
              )}
            </p>
            <Badge tone={status === "seen" ? "good" : "warn"}>{status}</Badge>
          </li>
        ))}
      </ul>
    </Card>
  );
}
