import { SUBJECT_TERMS, type Subject } from "./review.js";

type Query = Record<string, string | number | null | undefined>;

/** Empty values are left out. */
export function withQuery(path: string, query: Query = {}): string {
  const pairs = Object.entries(query).flatMap(([key, value]): [string, string][] =>
    value ? [[key, `${value}`]] : [],
  );
  return pairs.length > 0 ? `${path}?${new URLSearchParams(pairs)}` : path;
}

/** Both a skill's page and, below `/api`, its data. */
export function skillPath(id: string, part = "", query?: Query): string {
  return withQuery(`/skills/${encodeURIComponent(id)}${part && `/${part}`}`, query);
}

export function reviewPath(subject: Subject, more?: Query): string {
  const { kind, name, scope } = subject;
  const terms = Object.fromEntries(SUBJECT_TERMS.map((term) => [term, subject[term]]));
  return withQuery(`/review/${kind}`, { ...terms, name, scope, ...more });
}
