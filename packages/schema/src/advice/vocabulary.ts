/** A value that only the user can supply, such as a source. */
export interface Blank {
  readonly blank: string;
}

export type StepValue = string | Blank;

/** Everything that can qualify a step. `ACTIONS` says which of these each action takes. */
export interface StepOptions {
  scope?: "project" | "user";
  accept?: readonly string[];
  agent?: StepValue;
  all?: boolean;
  allowDowngrade?: boolean;
  approve?: boolean;
  as?: StepValue;
  digest?: StepValue;
  distinctFrom?: StepValue;
  draft?: boolean;
  dryRun?: boolean;
  evidence?: StepValue;
  failure?: StepValue;
  file?: StepValue;
  fix?: boolean;
  fixNames?: boolean;
  from?: StepValue;
  frozen?: boolean;
  key?: StepValue;
  latest?: boolean;
  managed?: boolean;
  name?: StepValue;
  noDeps?: boolean;
  overwrite?: boolean;
  prefer?: StepValue;
  reason?: StepValue;
  recurs?: StepValue;
  registry?: StepValue;
  /** For `bump`: a part to raise, or a version. */
  release?: StepValue;
  root?: StepValue;
  selfContained?: boolean;
  /** An input of a template, as `name=value`. */
  set?: StepValue;
  sign?: boolean;
  /** One skill among several at a source. */
  skill?: StepValue;
  source?: StepValue;
  /** The step at fault in a skill that failed. */
  step?: StepValue;
  strict?: boolean;
  to?: StepValue;
  tool?: boolean;
  transfer?: boolean;
  type?: StepValue;
  versions?: StepValue;
}

export interface ActionEntry {
  /** What it acts on: `<needed>` or `[optional]`. */
  readonly subject?: string;
  /** In the order in which they are said. */
  readonly options: readonly (keyof StepOptions)[];
}

const AT_SOURCE = ["skill", "registry", "scope"] as const;
const REVIEW = ["approve", "digest", "accept", "reason"] as const;
const PLACING = ["agent", "as", "noDeps", "overwrite", "selfContained"] as const;
const UPDATING = ["prefer", "from", "latest", "allowDowngrade"] as const;
const AUTHORING = ["root", "set", "transfer"] as const;
const FORGING = ["evidence", "recurs", "distinctFrom", "failure", "step"] as const;
const BAN = ["digest", "file", "key", "name", "versions", "source"] as const;

/** Every step that a library can advise. A test holds each against the command line's parser. */
export const ACTIONS = {
  /** The request that failed, once more, with these options added. */
  repeat: {
    options: [...AT_SOURCE, ...PLACING, ...UPDATING, ...AUTHORING, ...FORGING, ...REVIEW, "key"],
  },

  create: { subject: "<name>", options: ["type", "scope"] },
  migrate: { subject: "[path]", options: ["to"] },
  validate: { subject: "[path]", options: ["fix", "fixNames"] },
  test: { subject: "<name>", options: [] },
  eval: { subject: "<name>", options: ["file", "draft"] },
  retire: { subject: "<name>", options: [] },
  unarchive: { subject: "<name>", options: ["scope"] },
  "list-archive": { options: ["scope"] },
  sync: { options: ["prefer"] },
  undelete: { subject: "[name]", options: [] },
  "forge-draft": { subject: "<name>", options: ["scope"] },
  "forge-revise": { subject: "<name>", options: [] },
  "forge-resume": { subject: "[name]", options: [] },
  "forge-commit": { subject: "[name]", options: [] },
  reload: { options: [] },

  export: { subject: "[skill]", options: ["sign"] },
  verify: { subject: "<bundle>", options: ["scope"] },
  keygen: { options: [] },
  "show-key": { options: [] },
  publish: { subject: "[name]", options: ["registry", "scope", "accept"] },
  bump: { subject: "[name]", options: ["release", "scope"] },
  "bump-tool": { subject: "<name>", options: ["scope"] },
  version: { subject: "<name>", options: ["tool", "registry", "scope"] },

  vet: { subject: "<source>", options: AT_SOURCE },
  review: { subject: "[source]", options: AT_SOURCE },
  diff: { subject: "<source>", options: AT_SOURCE },
  approve: { subject: "<source>", options: [...AT_SOURCE, "digest", "accept", "reason"] },
  rewrite: { subject: "<source>", options: AT_SOURCE },
  "explain-trust": { subject: "<source>", options: AT_SOURCE },
  "trust-list": { options: ["scope"] },
  "trust-add": { subject: "<source>", options: ["scope"] },
  "trust-revoke": { subject: "<name>", options: ["scope"] },
  block: { subject: "[path]", options: ["scope", ...BAN, "reason"] },
  unblock: { options: ["scope", ...BAN] },
  audit: { options: ["scope"] },
  quarantine: { options: ["scope"] },
  "list-quarantine": { options: ["scope"] },
  unquarantine: { subject: "<id>", options: ["scope"] },

  "guard-install": { options: ["agent", "scope", "managed"] },
  "guard-status": { options: [] },
  "guard-check": { subject: "<name>", options: [] },

  install: {
    subject: "<source>",
    options: [...AT_SOURCE, "agent", "as", "overwrite", "selfContained", ...REVIEW],
  },
  /** Make the folders what the lock says. */
  "install-locked": { options: ["scope", "frozen", "overwrite", "prefer", ...REVIEW] },
  update: {
    subject: "[name]",
    options: [
      "scope",
      "registry",
      "from",
      "latest",
      "allowDowngrade",
      "prefer",
      "overwrite",
      ...REVIEW,
    ],
  },
  remove: { subject: "[name]", options: ["scope", "agent", "all", "overwrite"] },
  rollback: { subject: "<name>", options: ["scope", "to", "overwrite", ...REVIEW] },
  "list-backups": { subject: "<name>", options: ["scope"] },
  pin: { subject: "<name>", options: ["scope"] },
  unpin: { subject: "<name>", options: ["scope"] },
  disable: { subject: "<name>", options: ["scope"] },
  enable: { subject: "<name>", options: ["scope", "overwrite", ...REVIEW] },
  import: { subject: "[name]", options: ["scope", "dryRun", ...REVIEW] },

  list: { options: ["scope"] },
  show: { subject: "<name>", options: [] },
  search: { subject: "<terms>", options: ["registry"] },
  why: { subject: "<name>", options: ["agent"] },
  "import-usage": { options: [] },
} as const satisfies Record<string, ActionEntry>;

export type NextAction = keyof typeof ACTIONS;

/** What a failed request can be repeated with. */
export type RepeatOption = (typeof ACTIONS)["repeat"]["options"][number];

/** Something that the user can do next. Each front end has its own words for it. */
export interface NextStep {
  readonly action: NextAction;
  readonly subject?: StepValue;
  readonly options: StepOptions;
}

/** What may be said of an action. A scope can be given as a `Scope` or by its kind. */
type Details<A extends NextAction> = {
  [Option in (typeof ACTIONS)[A]["options"][number]]?: Option extends "scope"
    ? StepOptions["scope"] | { kind: "project" | "user" }
    : StepOptions[Option];
} & ((typeof ACTIONS)[A] extends { subject: string } ? { subject?: StepValue } : unknown);

/** As in `next("enable", { subject: name, scope })`. A subject that is needed and not given is a blank. */
export function next<A extends NextAction>(action: A, details?: Details<A>): NextStep {
  const { subject, scope, ...options } = (details ?? {}) as Details<"install">;
  const kind = typeof scope === "object" ? scope.kind : scope;
  return {
    action,
    ...(subject !== undefined && { subject }),
    options: kind ? { scope: kind, ...options } : options,
  };
}

export function blank(what: string): Blank {
  return { blank: what };
}
