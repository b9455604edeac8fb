// Editors complete and check a file that names its JSON Schema. A copy beside the file needs no
// network and no node_modules, and is that of the release which wrote the file.
import config from "../../schemas/config.schema.json";
import sources from "../../schemas/sources.schema.json";
import { formatDocument } from "./document.js";

const SCHEMAS = { config, sources };

export interface DocumentFile {
  /** From the document's folder. */
  name: string;
  text: string;
}

/** A document that people edit, then its schema. One that names another schema keeps that. */
export function withSchema(format: "config" | "sources", document: object): DocumentFile[] {
  const copy = { name: `schemas/${format}.schema.json`, text: formatDocument(SCHEMAS[format]) };
  const $schema = `./${copy.name}`;
  const named = { $schema, ...document };
  const file = { name: `${format}.json`, text: formatDocument(named) };
  return named.$schema === $schema ? [file, copy] : [file];
}
