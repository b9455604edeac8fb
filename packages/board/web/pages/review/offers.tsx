import { ChevronRight } from "lucide";
import type { VNode } from "preact";
import type { Offer, Offered, Subject } from "../../../src/wire.js";
import { api } from "../../core/api.js";
import { useLoaded } from "../../core/resource.js";
import { reviewPath } from "../../core/router.js";
import { count } from "../../core/words.js";
import { Badge, Severity, Trust } from "../../parts/badges.js";
import { Icon } from "../../parts/icon.js";
import { Failure, Loading, PageHead, Warnings } from "../../parts/states.js";
import { Plain } from "../../parts/text.js";

const INSTALLED = {
  these: "Installed",
  edited: "Installed, and edited",
  other: "Another version is installed",
};

/** Names come at once. What is known of each takes a reading of all their files. */
export function Offers({ subject }: { subject: Subject }): VNode {
  const listed = useLoaded("", () => api<Offered>("/review/list", subject));
  const isListed = listed.key !== null;
  const assessed = useLoaded(`${isListed}`, async () =>
    isListed ? api<Offered>("/review/assess", subject) : null,
  );
  const offered = assessed.data ?? listed.data;
  if (!offered) return assessed.problem ? <Failure problem={assessed.problem} /> : <Loading />;

  const { skills, warnings } = offered;
  const byName = Map.groupBy(skills, ({ name }) => name);
  return (
    <>
      <PageHead
        title="Choose a skill"
        lead={<Plain text={`${subject.source} holds ${count(skills.length, "skill")}.`} />}
      />
      <Failure problem={assessed.problem} />
      <Warnings of={warnings} />
      <ul class="card rows roomy linked">
        {skills.map((offer) => {
          const { name, path, version, description, problem } = offer;
          const isUnique = byName.get(name)?.length === 1;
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
                  <Plain text={problem?.message ?? description ?? ""} />
                </small>
              </div>
              {!assessed.problem && <Standing {...offer} />}
              <Icon of={ChevronRight} />
            </li>
          );
        })}
      </ul>
    </>
  );
}

function Standing({ standing, problem }: Offer): VNode {
  if (problem) return <Badge tone="bad">Unreadable</Badge>;
  if (!standing) return <span class="faint">Vetting…</span>;
  const { trust, isApproved, verdict, installed } = standing;
  return (
    <>
      {installed && <Badge tone="info">{INSTALLED[installed]}</Badge>}
      {isApproved && trust !== "blacklisted" && <Badge tone="good">Approved</Badge>}
      {verdict !== "pass" && <Severity of={verdict} />}
      <Trust of={trust} />
    </>
  );
}
