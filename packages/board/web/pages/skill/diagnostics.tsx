import type { VNode } from "preact";
import type { Diagnostic } from "../../../src/wire.js";
import { skillPath } from "../../core/router.js";
import { Severity } from "../../parts/badges.js";
import { Steps } from "../../parts/steps.js";
import { Message } from "../../parts/text.js";
import { Where } from "../../parts/vetting.js";

export function Diagnostics({ id, of }: { id: string; of: Diagnostic[] }): VNode {
  return (
    <ul class="rows findings" aria-label="Validation">
      {of.map((one) => (
        <li key={`${one.code} ${one.file} ${one.line} ${one.message}`}>
          <Severity of={one.severity} />
          <p class="grow">
            <Message text={one.message} />{" "}
            <span class="faint">
              <Message text={one.remedy} />
            </span>
          </p>
          <Steps of={one.steps} />
          <Where {...one} linkTo={(place) => skillPath(id, "files", { ...place })} />
        </li>
      ))}
    </ul>
  );
}
