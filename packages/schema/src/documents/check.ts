import { closestMatch } from "../suggest.js";
import { type SchemaViolation, validatorFor } from "./validator.js";

export interface SchemaProblem {
  /** Keys and indexes from the top of the value down to the fault. */
  path: string[];
  /** The JSON Schema keyword that failed. */
  keyword: string;
  message: string;
}

/**
 * Checks a value against `schemas/<schema>.schema.json`. No problems means that it conforms.
 * It stops looking after about a hundred.
 */
export function checkAgainstSchema(schema: string, value: unknown): SchemaProblem[] {
  const validate = validatorFor(schema);
  return validate(value) ? [] : (validate.errors ?? []).map(describe);
}

function describe(violation: SchemaViolation): SchemaProblem {
  const { instancePath, keyword, params, parentSchema } = violation;
  const path = instancePath
    .split("/")
    .slice(1)
    .map((part) => part.replaceAll("~1", "/").replaceAll("~0", "~"));
  const problem = (text: string, ...below: string[]): SchemaProblem => ({
    path: [...path, ...below],
    keyword,
    message: `${path.length + below.length > 0 ? `"${[...path, ...below].join(".")}"` : "the top level"} ${text}`,
  });

  switch (keyword) {
    case "required":
      return problem("is missing", String(params.missingProperty));
    case "additionalProperties": {
      const key = String(params.additionalProperty);
      const meant = closestMatch(key, Object.keys(parentSchema?.properties ?? {}));
      return problem(`is not a known key${meant ? ` (did you mean "${meant}"?)` : ""}`, key);
    }
    case "enum":
      return problem(`must be one of ${(params.allowedValues as unknown[]).join(", ")}`);
    case "const":
      return problem(`must be ${JSON.stringify(params.allowedValue)}`);
    default: {
      const examples = keyword === "pattern" ? parentSchema?.examples : undefined;
      if (examples) return problem(`must be written like ${examples.join(" or ")}`);
      return problem(violation.message ?? "is not valid");
    }
  }
}
