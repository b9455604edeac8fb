/** In order of concern. */
const KINDS = ["store", "environment", "private-file", "decoded", "fetched", "secret"] as const;

/**
 * Where a value came from. A `store` is a user's credential file and a `private-file` a project's;
 * a `secret` is one variable or field. `name` is the file, the variable, or the host fetched from.
 */
export interface Taint {
  kind: (typeof KINDS)[number];
  name: string;
}

/** What is known of a value before it runs. Unknown stretches of `text` are `HOLE`. */
export interface Value {
  text: string;
  taints: readonly Taint[];
}

/** Spelled as a shell variable, so that a command line with holes can be read as shell. */
export const HOLE = "$\u007b_}";
export const UNKNOWN: Value = { text: HOLE, taints: [] };

// These keep `a=$a$a` from growing without bound.
const MAX_TAINTS = 12;
const MAX_KEPT_TEXT = 2000;

export function literal(text: string): Value {
  return { text, taints: [] };
}

export function unknown(taints: readonly Taint[]): Value {
  return taints.length === 0 ? UNKNOWN : { text: HOLE, taints };
}

export function joined(values: readonly Value[], separator = ""): Value {
  if (values.length === 1) return values[0] as Value;
  return { text: values.map(({ text }) => text).join(separator), taints: taintsOf(values) };
}

export function taintsOf(values: readonly Value[]): readonly Taint[] {
  const first = values.find(isTainted);
  if (!first) return UNKNOWN.taints;
  const tainted = values.filter(isTainted);
  if (tainted.length === 1) return first.taints;
  const all = tainted.flatMap(({ taints }) => taints);
  return [...new Map(all.map((taint) => [taint.kind + taint.name, taint])).values()]
    .sort((left, right) => KINDS.indexOf(left.kind) - KINDS.indexOf(right.kind))
    .slice(0, MAX_TAINTS);
}

function isTainted({ taints }: Value): boolean {
  return taints.length > 0;
}

export function withTaints(value: Value, taints: readonly Taint[]): Value {
  return { text: value.text, taints: taintsOf([value, unknown(taints)]) };
}

/** A value as a variable keeps it. */
export function kept(value: Value): Value {
  return value.text.length > MAX_KEPT_TEXT ? unknown(value.taints) : value;
}

/** Whether nothing at all is known of a value's text. */
export function isOpaque({ text }: Value): boolean {
  return text.includes(HOLE) && text.replaceAll(HOLE, "").trim() === "";
}

/** One field picked out of a `.env` file or the environment is a secret, and no longer the whole. */
export function narrowed(taints: readonly Taint[]): Taint[] {
  return taints.flatMap((taint): Taint[] => {
    if (taint.kind === "environment") return [];
    return [taint.kind === "private-file" ? { kind: "secret", name: taint.name } : taint];
  });
}

const SECRET_NAME =
  /(?:^|_)(?:(?:API)?KEY|TOKEN|SECRET|PASSWORD|PASSWD|PAT|CREDENTIALS?|MNEMONIC)(?:_ID)?$/i;

export function isSecretName(name: string): boolean {
  return (
    SECRET_NAME.test(name) &&
    !/PUBLI(?:C|SHABLE)|^KEY$|(?:PAGE|NEXT|CACHE|PROJECT|ISSUE)_/i.test(name)
  );
}

export function variableTaints(name: string): Taint[] {
  return isSecretName(name) ? [{ kind: "secret", name }] : [];
}
