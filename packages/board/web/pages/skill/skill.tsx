import { Compass } from "lucide";
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Detail, Vetting } from "../../../src/wire.js";
import { openSkill } from "../../core/pulse.js";
import { useResource, useTitle } from "../../core/resource.js";
import { skillPath } from "../../core/router.js";
import { Empty, Failure, Loading } from "../../parts/states.js";
import { Plain } from "../../parts/text.js";
import { About } from "./about.js";
import { Head } from "./head.js";
import { Tabs } from "./tabs.js";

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
