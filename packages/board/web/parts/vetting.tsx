import { Check, Minus, X } from "lucide";
import type { VNode } from "preact";
import type { Approvals, Capability, Finding, Place, Vetting } from "../../src/wire.js";
import { CAPABILITY_WORDS, count, moment } from "../core/words.js";
import { Badge, Severity, Trust } from "./badges.js";
import { useCapped } from "./capped.js";
import { Icon } from "./icon.js";
import { Card } from "./states.js";
import { Message, Plain } from "./text.js";

type LinkTo = (place: Place) => string;

const SHOWN = 6;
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
  const [shown, more] = useCapped(sorted, 2 * SHOWN);
  return (
    <>
      <ul class="rows capabilities" aria-label={change && `Capabilities ${change}`}>
        {shown.map((capability) => (
          <li key={`${capability.kind} ${capability.value}`} class={change}>
            <span class="kind">{CAPABILITY_WORDS[capability.kind] ?? capability.kind}</span>
            <code class="grow">
              <Plain text={capability.value} />
            </code>
            {change !== "lost" && <Where {...capability} linkTo={linkTo} />}
          </li>
        ))}
        {everyday.length > 0 && (
          <li class={change}>
            <span class="kind">Runs, everyday</span>
            <code class="grow">{everyday.join(", ")}</code>
          </li>
        )}
      </ul>
      {more}
    </>
  );
}

export function Findings(props: { of: Finding[]; fresh?: string[]; linkTo?: LinkTo }): VNode {
  const [shown, more] = useCapped(props.of, SHOWN);
  if (props.of.length === 0) return <p class="padded faint">No rule found anything.</p>;
  return (
    <>
      <ul class="rows findings">
        {shown.map((finding) => (
          <li key={`${finding.rule} ${finding.file} ${finding.line}`}>
            <Severity of={finding.severity} />
            <div class="grow">
              <p>
                <Message text={finding.message} /> <span class="faint">{finding.rule}</span>{" "}
                {props.fresh?.includes(finding.fingerprint) && <Badge tone="info">New</Badge>}
              </p>
              {finding.accepted?.map(({ by, reason }) => (
                <small key={by}>
                  <Plain text={`Accepted by ${by}: ${reason}`} />
                </small>
              ))}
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
      {more}
    </>
  );
}

/** Who has reviewed some bytes, with which key, and who else has to. */
export function Reviews({ of: { reviews, shortfall } }: { of: Approvals }): VNode {
  return (
    <ul class="reviews">
      {reviews.map(({ by, reason, date, expires, key, doubt }) => {
        const facts = [
          moment(date),
          expires && `until ${expires}`,
          key ? `signed with ${key}` : "unsigned",
        ];
        return (
          <li key={`${by} ${date}`}>
            <Plain text={`${by}: ${reason}`} /> {doubt && <Badge tone="warn">Does not count</Badge>}
            <small>
              <Plain text={[...facts, doubt].filter(Boolean).join(" · ")} />
            </small>
          </li>
        );
      })}
      {shortfall && (
        <li class="shortfall">
          <Plain text={`${shortfall}.`} />
        </li>
      )}
    </ul>
  );
}

export function Signatures({
  of: { approvals, signature },
}: {
  of: Vetting["decision"];
}): VNode | null {
  if (!signature && !approvals.shortfall && approvals.reviews.length === 0) return null;
  return (
    <Card title="Reviews and signatures">
      <div class="padded stack">
        {(approvals.shortfall || approvals.reviews.length > 0) && <Reviews of={approvals} />}
        {signature && (
          <p>
            <Badge tone={signature.status === "verified" ? "good" : "warn"}>
              {signature.status}
            </Badge>{" "}
            <Plain text={`From its publisher: ${signature.message}.`} />
          </p>
        )}
      </div>
    </Card>
  );
}

export function Coverage({ of }: { of: Vetting["report"]["coverage"] }): VNode {
  const gaps = of.filter(
    ({ state, unreadCode }) => unreadCode || state === "partial" || state === "opaque",
  );
  const [shown, more] = useCapped(gaps, SHOWN);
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
        {shown.map(({ file, state, reason }) => (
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
      {more}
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
            <li key={`${step.check} ${step.message}`} class={tone}>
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
