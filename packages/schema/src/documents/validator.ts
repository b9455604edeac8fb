import makers from "./validators.js";

/** An error as ajv reports it. */
export interface SchemaViolation {
  instancePath: string;
  keyword: string;
  message?: string;
  params: Record<string, unknown>;
  parentSchema?: { properties?: Record<string, unknown>; examples?: unknown[] };
}

type Validator = ((value: unknown) => boolean) & { errors?: SchemaViolation[] | null };

const loaded = new Map<string, Validator>();

export function validatorFor(schema: string): Validator {
  let validator = loaded.get(schema);
  if (!validator) {
    const make = Object.hasOwn(makers, schema) ? makers[schema] : undefined;
    if (!make) throw new TypeError(`There is no schema called ${schema}`);
    validator = make() as Validator;
    loaded.set(schema, validator);
  }
  return validator;
}
