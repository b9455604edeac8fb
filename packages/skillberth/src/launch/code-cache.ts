// What V8 compiled of one file of the program, kept for the next run. Node's own compile cache is
// missing from Node 20, and lies in a temporary folder that others can write to.
//
// Cached code runs unchecked, so it is kept only inside the installed package: whoever can write
// there can already change the program. No setting moves it. It holds for one very file on one
// disk, so a cache that arrives by a copy, an archive or a commit is never used.
import { hash } from "node:crypto";
import fs from "node:fs";
import { basename, dirname, join } from "node:path";

export interface CompiledCode {
  bytes: Buffer;
  /** The kinds of run that it holds the functions of. */
  uses: string[];
}

interface Label {
  source: string;
  checksum: string;
  uses: string[];
}

const LENGTH_BYTES = 4;

export class CodeCache {
  readonly #path: string;
  readonly #source: string;
  readonly #owner: number;

  /** `file` lies in the package's `dist/`, and `stats` describe the very bytes that were read. */
  constructor(file: string, group: string, { ino, size, ctimeNs, uid }: fs.BigIntStats) {
    const name = `${basename(file, ".js")}-${group}-${process.version}-${process.arch}`;
    this.#path = join(dirname(file), "..", ".cache", name);
    this.#source = `${ino} ${size} ${ctimeNs}`;
    this.#owner = Number(uid);
  }

  /** Null unless it is whole and of this source. V8 checks neither. */
  read(): CompiledCode | null {
    try {
      const stored = fs.readFileSync(this.#path);
      // The code comes first, since V8 copies it unless it is aligned.
      const length = stored.readUInt32LE(stored.length - LENGTH_BYTES);
      const bytes = stored.subarray(0, length);
      const label: Label = JSON.parse(stored.subarray(length, -LENGTH_BYTES).toString());
      const holds = label.source === this.#source && label.checksum === hash("sha256", bytes);
      return holds ? { bytes, uses: label.uses } : null;
    } catch {
      return null;
    }
  }

  /** Does nothing where the package is read-only or another user's: the next run compiles again. */
  write(compile: () => CompiledCode): void {
    if (process.geteuid && process.geteuid() !== this.#owner) return;
    const draft = `${this.#path}.${process.pid}`;
    try {
      fs.mkdirSync(dirname(draft), { recursive: true, mode: 0o755 });
      fs.writeFileSync(draft, "", { mode: 0o644 });
    } catch {
      return;
    }
    try {
      const { bytes, uses } = compile();
      const label: Label = { source: this.#source, checksum: hash("sha256", bytes), uses };
      const length = Buffer.alloc(LENGTH_BYTES);
      length.writeUInt32LE(bytes.length);
      fs.appendFileSync(draft, Buffer.concat([bytes, Buffer.from(JSON.stringify(label)), length]));
      fs.renameSync(draft, this.#path);
    } catch {
      fs.rmSync(draft, { force: true });
    }
  }
}
