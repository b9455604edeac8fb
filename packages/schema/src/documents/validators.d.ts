// Types for validators.js, which scripts/compile-validators.mjs writes.
export interface SchemaViolation {
  instancePath: string;
  keyword: string;
  message?: string;
  params: Record<string, unknown>;
  parentSchema?: { properties?: Record<string, unknown> };
}

declare const validators: Record<
  string,
  ((value: unknown) => boolean) & { errors?: SchemaViolation[] | null }
>;
export default validators;
