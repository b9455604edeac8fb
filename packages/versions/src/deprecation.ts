/** What the users of a release are told. It stays installable. */
export interface Deprecation {
  message: string;
  /** A skill of the same registry. */
  successor?: string;
}

/** As words that follow "is". */
export function describeDeprecation({ message, successor }: Deprecation): string {
  return `deprecated${successor ? ` in favour of ${successor}` : ""}: ${message}`;
}
