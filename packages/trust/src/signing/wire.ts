// SSH's binary encoding (RFC 4251), in which a field is its length followed by its bytes.

export function pack(...fields: readonly (string | Buffer)[]): Buffer {
  return Buffer.concat(
    fields.flatMap((field) => {
      const length = Buffer.alloc(4);
      length.writeUInt32BE(Buffer.byteLength(field));
      return [length, Buffer.from(field)];
    }),
  );
}

/** Throws a `RangeError` where the bytes end too soon. */
export class Fields {
  constructor(private rest: Buffer) {}

  bytes(count: number): Buffer {
    if (count > this.rest.length) throw new RangeError("It is cut short");
    const taken = this.rest.subarray(0, count);
    this.rest = this.rest.subarray(count);
    return taken;
  }

  field(): Buffer {
    return this.bytes(this.bytes(4).readUInt32BE());
  }

  text(): string {
    return this.field().toString();
  }

  /** A positive integer, without the zeros that may lead it. */
  integer(): Buffer {
    const bytes = this.field();
    return bytes.subarray(bytes.findIndex((byte) => byte !== 0));
  }

  end(): void {
    if (this.rest.length > 0) throw new RangeError("Something follows its end");
  }
}

export function armour(label: string, bytes: Buffer): string {
  const lines = bytes.toString("base64").replace(/.{1,70}/g, "$&\n");
  return `-----BEGIN ${label}-----\n${lines}-----END ${label}-----\n`;
}

export function unarmour(label: string, text: string): Buffer | null {
  const body = new RegExp(`^-----BEGIN ${label}-----([^-]*)-----END ${label}-----$`);
  const base64 = body.exec(text.trim())?.[1];
  return base64 === undefined ? null : Buffer.from(base64, "base64");
}
