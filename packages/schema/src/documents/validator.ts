import { compileFunction } from "node:vm";
import sources from "./validators.js";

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

/** Validators are kept as text until needed: parsing all of them would slow every command's start. */
export function validatorFor(schema: string): Validator {
  let validator = loaded.get(schema);
  if (!validator) {
    if (!Object.hasOwn(sources, schema)) throw new TypeError(`There is no schema called ${schema}`);
    const module = { exports: {} };
    compileFunction(sources[schema] as string, ["module"])(module);
    validator = module.exports as Validator;
    loaded.set(schema, validator);
  }
  return validator;
}
