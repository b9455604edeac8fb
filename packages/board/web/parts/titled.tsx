import type { VNode } from "preact";
import { Plain } from "./text.js";

interface Props {
  name: string;
  /** Those that are empty are left out. */
  details: readonly (string | null | undefined)[];
}

/** The text of a list's row: a name over its small print. */
export function Titled({ name, details }: Props): VNode {
  return (
    <div class="grow">
      <b>
        <Plain text={name} />
      </b>
      <small>
        <Plain text={details.filter(Boolean).join(" · ")} />
      </small>
    </div>
  );
}
