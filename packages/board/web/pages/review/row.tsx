import { ChevronRight } from "lucide";
import type { ComponentChildren, VNode } from "preact";
import { Icon } from "../../parts/icon.js";
import { Plain } from "../../parts/text.js";

interface RowProps {
  name: string;
  version: string | null;
  href: string;
  onOpen?: () => void;
  /** Those that are empty are left out. */
  details: readonly (string | null | undefined)[];
  children?: ComponentChildren;
}

/** A line of a list, which leads to the review of a skill or a plugin. */
export function ReviewRow({ name, version, href, onOpen, details, children }: RowProps): VNode {
  return (
    <li>
      <div class="grow">
        <a href={href} onClick={onOpen}>
          <Plain text={name} />
        </a>{" "}
        <span class="version">
          <Plain text={version ?? ""} />
        </span>
        <small>
          <Plain text={details.filter(Boolean).join(" · ")} />
        </small>
      </div>
      {children}
      <Icon of={ChevronRight} />
    </li>
  );
}
