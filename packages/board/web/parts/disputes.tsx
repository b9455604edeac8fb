import type { VNode } from "preact";
import type { Dispute } from "../../src/wire.js";
import { Plain } from "./text.js";

const WHOLE_FILES: Partial<Record<Dispute["reason"], [mine: string, incoming: string]>> = {
  "deleted-here": ["You deleted it.", "The source changed it."],
  "deleted-upstream": ["You changed it.", "The source deleted it."],
  clash: ["The paths that you added.", "The paths that the source added."],
};

/** Both sides of each conflict, as fields of a form. */
export function Disputes({ of }: { of: readonly Dispute[] }): VNode {
  const fields = of.map(({ id, places, path, reason, lines }) => {
    const [mine, incoming] = WHOLE_FILES[reason] ?? [
      "Your file, whole.",
      "The source's file, whole.",
    ];
    const choice = (value: string, label: string, shown: VNode | null): VNode => (
      <label class={`side ${value}`}>
        <span class="choice">
          <input type="radio" name={`settle-${id}`} value={value} required />
          {label}
        </span>
        {shown}
      </label>
    );
    return (
      <fieldset key={id} class="dispute">
        <legend class="path">
          <Plain text={lines ? `${path}, line ${lines.start}` : path} />
          <small>
            <Plain text={` in ${places.join(", ")}`} />
          </small>
        </legend>
        {choice("local", "Keep mine", <Side lines={lines?.local} otherwise={mine} />)}
        {choice(
          "incoming",
          "Take the incoming",
          <Side lines={lines?.incoming} otherwise={incoming} />,
        )}
        {lines && choice("both", "Keep both, mine first", null)}
      </fieldset>
    );
  });
  return <>{fields}</>;
}

function Side({ lines, otherwise }: { lines?: string[]; otherwise: string }): VNode {
  if (!lines?.length) return <small>{lines ? "These lines are deleted." : otherwise}</small>;
  return (
    <pre>
      <Plain text={lines.join("\n")} />
    </pre>
  );
}
