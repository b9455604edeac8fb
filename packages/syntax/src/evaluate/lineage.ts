// A method may run on an object of any class below its own. So what is set in one class is seen in
// those above and below it, and never in one beside it.
import type { Value } from "../values.js";

type Fields = Map<string, Value>;

interface Lineage {
  fields: Fields;
  /** Those that were set in it or above it, with which a new subclass starts. */
  heritable: Fields;
  above: Lineage[];
  below: Lineage[];
}

/** Each write may go to them all. Further classes share the fields of their base. */
const MAX_DESCENDANTS = 16;

const lineages = new WeakMap<Fields, Lineage>();

/** The fields of a new class, given those of its base. */
export function inherit(base: Fields | undefined): Fields {
  const parent = base && lineages.get(base);
  const above = parent ? [parent, ...parent.above] : [];
  if (parent && above.some(({ below }) => below.length >= MAX_DESCENDANTS)) return parent.fields;
  const inherited = parent?.heritable ?? base;
  const lineage = { fields: new Map(inherited), heritable: new Map(inherited), above, below: [] };
  for (const ancestor of above) ancestor.below.push(lineage);
  lineages.set(lineage.fields, lineage);
  return lineage.fields;
}

/** Wherever a value has to go that is set among these fields. */
export function sharersOf(fields: Fields): Fields[] {
  const lineage = lineages.get(fields);
  if (!lineage) return [fields];
  return [
    ...[lineage, ...lineage.below].flatMap((it) => [it.fields, it.heritable]),
    ...lineage.above.map((it) => it.fields),
  ];
}
