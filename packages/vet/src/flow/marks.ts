import { type Mark, marksOf, unknown, type Value } from "@skillberth/syntax";

/** Where a value came from. A mark's name is the file, the variable, the folder or the host. */
export type MarkKind =
  /** A user's credential file. */
  | "store"
  /** A project's credential file. */
  | "private-file"
  | "environment"
  /** One variable, field or token. */
  | "secret"
  /** An archive of the project or of the user's folders. */
  | "files"
  /** A path that was found by walking such a folder. */
  | "listing"
  | "decoded"
  | "fetched"
  /** A client or a connection, and its other end. */
  | "peer";

/** One field picked out of a `.env` file is a secret, and of the environment nothing that is known. */
export function mark(kind: MarkKind, name: string): Mark {
  if (kind === "private-file") return { kind, name, part: mark("secret", name) };
  return kind === "environment" ? { kind, name, part: null } : { kind, name };
}

export function marked(kind: MarkKind, ...names: string[]): Value {
  return unknown(names.map((name) => mark(kind, name)));
}

export function namesOf(kind: MarkKind, ...values: Value[]): string[] {
  return marksOf(values).flatMap((one) => (one.kind === kind ? one.name : []));
}

const SECRET_NAME =
  /(?:^|_)(?:(?:API|ACCESS|SECRET)?KEY|TOKEN|SECRET|(?:PG)?PASSWORD|PASSWD|PASSPHRASE|PAT|CREDENTIALS?|MNEMONIC)(?:_ID)?$|_(?:PASS|PWD)$|^SSHPASS$/i;

export function isSecretName(name: string): boolean {
  return (
    SECRET_NAME.test(name) &&
    !/PUBLI(?:C|SHABLE)|^KEY$|(?:PAGE|NEXT|CACHE|PROJECT|ISSUE)_/i.test(name)
  );
}
