import { Check, Minus, X } from "lucide";
import type { VNode } from "preact";
import type { Capability, Finding, Place, Vetting } from "../../src/wire.js";
import { CAPABILITY_WORDS, count } from "../core/words.js";
import { Badge, Severity, Trust } from "./badges.js";
import { Icon } from "./icon.js";
import { Card } from "./states.js";
import { Message, Plain } from "./text.js";

type LinkTo = (place: Place) => string;

const KINDS = Object.keys(CAPABILITY_WORDS);

export function Where({
  file,
  line = 1,
  linkTo,
}: Partial<Place> & { linkTo?: LinkTo }): VNode | null {
  if (file === undefined) return null;
  const Tag = linkTo ? "a" : "span";
  return (
    <Tag class="where" href={linkTo?.({ file, line })}>
      <Plain text={`${file}:${line}`} />
    </Tag>
  );
}

export function Capabilities(props: {
  of: Capability[];
  change?: "gained" | "lost";
  linkTo?: LinkTo;
}): VNode {
  const { change, linkTo } = props;
  const everyday = props.of.filter((one) => one.everyday).map(({ value }) => value);
  const sorted = props.of
    .filter((one) => !one.everyday)
    .sort((left, right) => KINDS.indexOf(left.kind) - KINDS.indexOf(right.kind));
  return (
    <ul class="rows capabilities" aria-label={change && `Capabilities ${change}`}>
      {sorted.map((capability) => (
        <li key={capability} class={change}>
          <span class="kind">{CAPABILITY_WORDS[capability.kind] ?? capability.kind}</span>
          <code class="grow">
            <Plain text={capability.value} />
          </code>
          {change !== "lost" && <Where {...capability} linkTo={linkTo} />}
        </li>
      ))}
      {everyday.length > 0 && (
        <li class={change}>
          <span class="kind">Everyday programs</span>
          <code class="grow">{everyday.join(", ")}</code>
        </li>
      )}
    </ul>
  );
}

export function Findings(props: { of: Finding[]; fresh?: string[]; linkTo?: LinkTo }): VNode {
  if (props.of.length === 0) return <p class="padded faint">No rule found anything.</p>;
  return (
    <ul class="rows findings">
      {props.of.map((finding) => (
        <li key={finding}>
          <Severity of={finding.severity} />
          <div class="grow">
            <p>
              <Message text={finding.message} /> <span class="faint">{finding.rule}</span>{" "}
              {props.fresh?.includes(finding.fingerprint) && <Badge tone="info">New</Badge>}
            </p>
          </div>
          <Where {...finding} linkTo={props.linkTo} />
          {finding.excerpt && (
            <pre>
              <Plain text={finding.excerpt} />
            </pre>
          )}
        </li>
      ))}
    </ul>
  );
}

export function Coverage({ of }: { of: Vetting["report"]["coverage"] }): VNode {
  const gaps = of.filter(
    ({ state, unreadCode }) => unreadCode || state === "partial" || state === "opaque",
  );
  return (
    <Card
      title="Coverage"
      aside={
        <span class="faint">
          {of.length - gaps.length} of {count(of.length, "file")} read in full
        </span>
      }
    >
      {gaps.some(({ unreadCode }) => unreadCode) && (
        <p class="padded">Some code was not read, so the list of capabilities is incomplete.</p>
      )}
      <ul class="rows">
        {gaps.map(({ file, state, reason }) => (
          <li key={file}>
            <Badge tone="warn">{state}</Badge>
            <p class="grow">
              <code>
                <Plain text={file} />
              </code>{" "}
              <Plain text={reason} />
            </p>
          </li>
        ))}
      </ul>
    </Card>
  );
}

export function Decision({ of: { class: trust, steps } }: { of: Vetting["decision"] }): VNode {
  return (
    <Card title="Trust decision" aside={<Trust of={trust} />}>
      <ul class="steps">
        {steps.map((step) => {
          const tone = step.result === "fail" ? "bad" : step.result === "none" ? "quiet" : "good";
          return (
            <li key={step} class={tone}>
              <Icon of={{ bad: X, quiet: Minus, good: Check }[tone]} />
              <p>
                <b>{step.check}</b> <Message text={step.message} />
              </p>
            </li>
          );
        })}
      </ul>
    </Card>
  );
}
