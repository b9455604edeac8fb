import { CircleAlert, CircleCheck, type IconNode, Info, TriangleAlert } from "lucide";
import { type ComponentChildren, type ComponentType, createContext, type VNode } from "preact";
import { useContext } from "preact/hooks";
import type { Problem, Remark, Notice as Told, Warning } from "../../src/wire.js";
import { type Resource, useLoaded } from "../core/resource.js";
import { useCapped } from "./capped.js";
import { Icon } from "./icon.js";
import { Steps, WarningLine } from "./steps.js";
import { Message, Plain } from "./text.js";

const NOTICE_ICONS = { good: CircleCheck, info: Info, warn: TriangleAlert, bad: CircleAlert };

export function Notice(props: {
  tone: keyof typeof NOTICE_ICONS;
  actions?: ComponentChildren;
  children: ComponentChildren;
}): VNode {
  return (
    <div class={`notice ${props.tone}`} role={props.tone === "bad" ? "alert" : "status"}>
      <Icon of={NOTICE_ICONS[props.tone]} />
      <div class="grow">{props.children}</div>
      {props.actions && <div class="actions">{props.actions}</div>}
    </div>
  );
}

/** The warnings that stand above the page, which it need not repeat. */
export const ToldAbove = createContext<readonly Remark[]>([]);

export function Warnings({ of }: { of: readonly Warning[] }): VNode | null {
  const told = useContext(ToldAbove).map(({ text }) => text);
  const untold = of.filter((one) => !told.includes(typeof one === "string" ? one : one.text));
  const [shown, more] = useCapped(untold, 4);
  if (untold.length === 0) return null;
  return (
    <Notice tone="warn">
      {shown.map((warning) => (
        <WarningLine key={JSON.stringify(warning)} of={warning} />
      ))}
      {more}
    </Notice>
  );
}

export function Notices({ of }: { of: readonly Told[] }): VNode {
  const notices = of.map(({ tone, message, detail, steps }) => (
    <Notice key={message + detail} tone={tone} actions={<Steps of={steps} />}>
      <b>
        <Plain text={message} />
      </b>{" "}
      <Message text={detail} />
    </Notice>
  ));
  return <>{notices}</>;
}

export function Failure(props: {
  problem: Problem | null;
  actions?: ComponentChildren;
}): VNode | null {
  if (!props.problem) return null;
  const actions = (
    <>
      <Steps of={props.problem.steps} />
      {props.actions}
    </>
  );
  return (
    <Notice tone="bad" actions={actions}>
      <p class="strong">
        <Message text={props.problem.message} />
      </p>
      <p>
        <Message text={props.problem.hint} />
      </p>
    </Notice>
  );
}

export function Empty(props: {
  icon: IconNode;
  title: string;
  children?: ComponentChildren;
}): VNode {
  return (
    <div class="empty">
      <Icon of={props.icon} />
      <h2>{props.title}</h2>
      {props.children}
    </div>
  );
}

export function Loading({ label = "Loading" }: { label?: string }): VNode {
  return (
    <p class="loading" role="status">
      {label}…
    </p>
  );
}

export function Loaded<T>(props: {
  from: Resource<T>;
  label?: string;
  children(data: T): VNode;
}): VNode {
  const { data, problem } = props.from;
  if (data !== null) return props.children(data);
  return problem ? <Failure problem={problem} /> : <Loading label={props.label} />;
}

/** A component whose code is fetched when it is first shown, which keeps the first screen small. */
export function lazy<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
): ComponentType<Props> {
  return function Lazy(props) {
    return <Loaded from={useLoaded("code", load)}>{(Part) => <Part {...props} />}</Loaded>;
  };
}

export function Card(props: {
  title: string;
  aside?: ComponentChildren;
  children: ComponentChildren;
}): VNode {
  return (
    <section class="card" aria-label={props.title}>
      <header>
        <h2>{props.title}</h2>
        {props.aside}
      </header>
      {props.children}
    </section>
  );
}

export function PageHead(props: {
  title: string;
  lead?: ComponentChildren;
  children?: ComponentChildren;
}): VNode {
  return (
    <header class="page-head">
      <div class="grow">
        <h1>{props.title}</h1>
        {props.lead && <p class="lead">{props.lead}</p>}
      </div>
      <div class="actions">{props.children}</div>
    </header>
  );
}
