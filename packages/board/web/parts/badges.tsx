import { Award, Ban, type IconNode, ShieldCheck, ShieldQuestionMark } from "lucide";
import type { ComponentChildren, VNode } from "preact";
import type { Central, GraphNode, State, TrustClass } from "../../src/wire.js";
import { skillPath } from "../core/router.js";
import {
  CENTRAL_WORDS,
  capitalised,
  SEVERITY_TONES,
  STATE_WORDS,
  type Tone,
  TRUST_TONES,
} from "../core/words.js";
import { Flag } from "./flag.js";
import { Icon } from "./icon.js";
import { Plain } from "./text.js";

const TRUST_ICONS: Record<TrustClass, IconNode> = {
  gold: Award,
  trusted: ShieldCheck,
  untrusted: ShieldQuestionMark,
  blacklisted: Ban,
};

export function Badge(props: { tone: Tone; title?: string; children: ComponentChildren }): VNode {
  return (
    <span class={`badge ${props.tone}`} title={props.title}>
      {props.children}
    </span>
  );
}

export function Trust({ of }: { of: TrustClass | null }): VNode {
  if (!of)
    return (
      <span class="faint" title="It has no files, or they or the policy cannot be read">
        Unknown
      </span>
    );
  return (
    <span class={`trust ${TRUST_TONES[of]}`}>
      <Icon of={TRUST_ICONS[of]} />
      {capitalised(of)}
    </span>
  );
}

export function StateBadge({ of }: { of: State }): VNode {
  const { label, tone, meaning } = STATE_WORDS[of];
  return (
    <Badge tone={tone} title={meaning}>
      {label}
    </Badge>
  );
}

export function Severity({ of }: { of: string }): VNode {
  return <Badge tone={SEVERITY_TONES[of] ?? "quiet"}>{capitalised(of)}</Badge>;
}

export function CentralBadge({ of: { status, version, problem } }: { of: Central }): VNode {
  const [label, tone] = CENTRAL_WORDS[status];
  return (
    <Badge tone={tone} title={problem ?? undefined}>
      <Plain text={status === "behind" && version ? `${label} ${version}` : label} />
    </Badge>
  );
}

/** A skill or tool that a header names. */
export function NodeLink({
  node: { id, name, type, missing },
}: {
  node: Omit<GraphNode, "key">;
}): VNode {
  const Tag = id ? "a" : "span";
  return (
    <Tag class="node-link" href={id ? skillPath(id) : undefined}>
      <Flag type={type} />
      <span class="clip">
        <Plain text={name} />
      </span>
      {missing && <Badge tone="bad">Missing</Badge>}
    </Tag>
  );
}
