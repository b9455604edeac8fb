import type { VNode } from "preact";
import type { Approved, Ban, Decisions } from "../../src/wire.js";
import { useResource, useTitle } from "../core/resource.js";
import { navigate, useRoute, withQuery } from "../core/router.js";
import { count, shortDigest } from "../core/words.js";
import { useCapped } from "../parts/capped.js";
import { Card, Loaded, PageHead } from "../parts/states.js";
import { Steps } from "../parts/steps.js";
import { Plain } from "../parts/text.js";
import { Titled } from "../parts/titled.js";
import { Reviews } from "../parts/vetting.js";

export function DecisionsPage(): VNode {
  const { q = "" } = useRoute().query;
  useTitle("Decisions");
  return (
    <>
      <PageHead title="Decisions" lead="What is banned, approved and trusted, by whom, and why.">
        <input
          type="search"
          aria-label="Filter by name"
          placeholder="Filter by name"
          value={q}
          onInput={(event) =>
            navigate(withQuery("/decisions", { q: event.currentTarget.value }), { replace: true })
          }
        />
      </PageHead>
      <Loaded from={useResource<Decisions>(withQuery("/decisions", { q }))}>
        {({ bans, approved, totalApproved, ...trust }) => (
          <>
            <Bans of={bans} />
            <Card
              title="Approved"
              aside={
                totalApproved > approved.length && (
                  <span class="faint">The newest of {count(totalApproved)}</span>
                )
              }
            >
              {approved.length === 0 && <p class="padded faint">No review is recorded.</p>}
              <ul class="rows roomy">
                {approved.map((one) => (
                  <Approval key={one.digest} {...one} />
                ))}
              </ul>
            </Card>
            <Trusted {...trust} />
          </>
        )}
      </Loaded>
    </>
  );
}

function Bans({ of }: { of: Ban[] }): VNode {
  const [shown, more] = useCapped(of, 20);
  return (
    <Card title="Banned">
      {of.length === 0 && <p class="padded faint">No ban is recorded.</p>}
      <ul class="rows roomy">
        {shown.map(({ id, name, reach, reason, date, file, steps }) => (
          <li key={id}>
            <div class="grow">
              <p>
                <b>
                  <Plain text={name} />
                </b>{" "}
                <Plain text={reason ?? "No reason was given."} />
              </p>
              <small>
                <Plain text={[`Covers ${reach}`, date, file].filter(Boolean).join(" · ")} />
              </small>
            </div>
            <Steps of={steps} />
          </li>
        ))}
      </ul>
      {more}
    </Card>
  );
}

function Trusted({
  trusted,
  ownKey,
  steps,
}: Pick<Decisions, "trusted" | "ownKey" | "steps">): VNode {
  return (
    <Card
      title="Trusted"
      aside={
        <div class="actions">
          <Steps of={steps} />
        </div>
      }
    >
      <ul class="rows roomy">
        {trusted.map(({ name, what, file, doubt, steps }) => (
          <li key={`${name} ${what} ${file}`}>
            <Titled name={name} details={[what, file, doubt && `Does not count: ${doubt}`]} />
            <Steps of={steps} />
          </li>
        ))}
        {ownKey && (
          <li>
            <div class="grow">
              <b>Your key</b> <code>{ownKey}</code>
              <small>Give this to those who install your skills, or who list approvers.</small>
            </div>
          </li>
        )}
      </ul>
    </Card>
  );
}

function Approval({ name, version, digest, approvals, steps }: Approved): VNode {
  return (
    <li>
      <div class="grow">
        <b>
          <Plain text={name} />
        </b>{" "}
        <span class="version" title={digest}>
          <Plain text={`${version ?? ""} ${shortDigest(digest)}`} />
        </span>
        <Reviews of={approvals} />
      </div>
      <Steps of={steps} />
    </li>
  );
}
