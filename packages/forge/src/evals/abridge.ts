import { maskSecrets } from "@skillberth/vet";

/** Enough for a secret that straddles a cut to be recognised. */
const MARGIN = 4000;

/** The start and the end of a long text, with secrets masked. */
export function abridged(text: string, length: number): string {
  if (text.length <= length) return maskSecrets(text);
  const half = Math.ceil(length / 2);
  const start = maskSecrets(text.slice(0, half + MARGIN)).slice(0, half);
  const end = maskSecrets(text.slice(-half - MARGIN)).slice(-half);
  return `${start}\n[${text.length - length} characters left out]\n${end}`;
}
