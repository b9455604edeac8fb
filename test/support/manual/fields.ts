// The fields of a stored format, from its JSON Schema.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { REPOSITORY } from "../sandbox.js";
import { code, codes, paragraphs, table } from "./markdown.js";

interface Schema {
  $ref?: string;
  description?: string;
  enum?: string[];
  examples?: string[];
  default?: string | number;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  items?: Schema;
}

const IN_EVERY_FORMAT = ["$schema", "formatVersion"];

/**
 * A table of the fields that have a description or a list of values, then the names of the rest.
 * `pointer` leads to the part of the schema to show, as in `#/definitions/entry`.
 */
export function fieldsOf(format: string, pointer = "#") {
  const path = join(REPOSITORY, "packages/schema/schemas", `${format}.schema.json`);
  const root = JSON.parse(readFileSync(path, "utf8"));
  const at = (reference: string): Schema =>
    reference
      .split("/")
      .slice(1)
      .reduce((node, key) => node[key], root);
  const resolved = (schema: Schema) => (schema.$ref ? { ...at(schema.$ref), ...schema } : schema);

  const below = ({ properties = {}, items, additionalProperties }: Schema, prefix: string) => {
    const named = Object.entries(properties).filter(([key]) => !IN_EVERY_FORMAT.includes(key));
    const fields = named.flatMap(([key, inner]) => {
      const [name, schema] = [prefix ? `${prefix}.${key}` : key, resolved(inner)];
      const nested = below(schema, name);
      const meaning = meaningOf(schema);
      return meaning || nested.length === 0 ? [{ name, meaning }, ...nested] : nested;
    });
    if (items) fields.push(...below(resolved(items), `${prefix}[]`));
    if (typeof additionalProperties === "object") {
      fields.push(...below(resolved(additionalProperties), `${prefix}.<name>`));
    }
    return fields;
  };

  const fields = below(at(pointer), "");
  const rows = fields.flatMap(({ name, meaning }) => (meaning ? [[code(name), meaning]] : []));
  const bare = fields.filter(({ meaning }) => !meaning).map(({ name }) => name);
  return paragraphs(
    table(["Field", "Meaning"], rows),
    bare.length > 0 ? `Further fields: ${codes(bare)}.` : "",
  );
}

function meaningOf(schema: Schema) {
  const { description, items, default: fallback } = schema;
  return [
    description,
    schema.enum && `One of ${codes(schema.enum)}.`,
    items?.enum && `Any of ${codes(items.enum)}.`,
    items?.examples && `Such as ${codes(items.examples)}.`,
    fallback !== undefined && `Default ${code(String(fallback))}.`,
  ]
    .filter(Boolean)
    .join(" ");
}
