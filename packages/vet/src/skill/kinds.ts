import { decodeText, isBinary } from "@skillberth/schema";
import { isLanguage, languageOfFile } from "@skillberth/syntax";
import { guessLanguage, type Language, languageNamed, languageOfShebang } from "../scan/regions.js";

export interface BinaryKind {
  /** As in "It is …". */
  description: string;
  holds: "code" | "files" | "data";
}

export type Content =
  | { binary: BinaryKind; disguised: boolean }
  | { text: string; language: Language; disguised: boolean };

/** Tried on a file's first bytes, in hex. */
const SIGNATURES: [description: string, holds: BinaryKind["holds"], hex: RegExp][] = [
  ["a native program", "code", /^(?:7f454c46|4d5a|feedfac[ef]|c[ef]faedfe)/],
  ["compiled code", "code", /^(?:cafebabe|0061736d|....0d0a0[0-3]000000|1b4c7561)/],
  ["a Python pickle", "code", /^800[2-5]/],
  [
    "an archive",
    "files",
    /^(?:504b0[35]|1f8b|425a68|fd377a58|377abcaf|52617221|28b52ffd|4d534346|213c6172)/,
  ],
  ["an image", "data", /^(?:89504e47|ffd8ff|47494638|00000100|49492a00|4d4d002a|424d)/],
  ["a PDF document", "data", /^25504446/],
  ["an Office document", "data", /^d0cf11e0/],
  ["a font", "data", /^(?:00010000|4f54544f|774f46(?:46|32)|74746366)/],
  [
    "audio, video or an image",
    "data",
    /^(?:52494646|494433|4f676753|664c6143|1a45dfa3|.{8}66747970)/,
  ],
];
const PASSIVE_EXTENSION = /^(?:png|jpe?g|gif|webp|ico|bmp|pdf|ttf|otf|woff2?|mp[34]|wav)$/;
const CODE_EXTENSION =
  /^(?:exe|dll|so|dylib|node|pyc|pyo|pyd|class|jar|wasm|msi|scpt|lnk|pkl|pickle|joblib)$/;
const DOCUMENT_EXTENSION = /^(?:(?:doc|xls|ppt|dot|xlt|pot)[xm]|od[tsp]|epub|vsdx)$/;

/** Judges a file by its content first, and by its name only where the content says nothing. */
export function contentOf(path: string, bytes: Buffer): Content {
  const extension = /[^/]\.(\w+)$/.exec(path)?.[1]?.toLowerCase() ?? "";
  const named = languageOfFile(path) ?? languageNamed(extension);
  const isPdf = bytes.toString("latin1", 0, 5) === "%PDF-" && extension === "pdf";
  const hasNul = isBinary(bytes);
  if (isPdf || ((hasNul || !named) && !readsAsText(bytes))) {
    const binary = binaryKind(bytes, extension);
    // A shell runs a script with junk in it, and a model reads a document with some.
    if (!named || binary.description !== "binary data") {
      const claimsOtherwise = named !== undefined || PASSIVE_EXTENSION.test(extension);
      return {
        binary,
        disguised: named !== undefined || (claimsOtherwise && binary.holds !== "data"),
      };
    }
  }
  const decoded = decodeText(bytes).text;
  const whole = hasNul ? decoded.replaceAll("\0", "") : decoded;
  const text = whole.includes("\r") ? whole.replace(/\r\n?/g, "\n") : whole;
  const shebang = languageOfShebang(text);
  const isNamedCode = named !== undefined && named !== "shell" && isLanguage(named);
  const language = (isNamedCode ? named : (shebang ?? named)) ?? unlabelled(text);
  return {
    text,
    language,
    disguised: hasNul || (shebang !== undefined && PASSIVE_EXTENSION.test(extension)),
  };
}

function unlabelled(text: string): Language {
  return /^(?:```|~~~)|<!--/m.test(text) ? "markdown" : guessLanguage(text);
}

function readsAsText(bytes: Buffer): boolean {
  const opening = bytes.subarray(0, 4096);
  if (opening.toString("latin1", 0, 2) === "#!") return true;
  if (!isBinary(bytes) && opening.includes(0)) return true; // UTF-16
  const controls = opening.filter((byte) => byte < 9 || (byte > 13 && byte < 27)).length;
  return controls === 0 || (!signatureOf(bytes) && controls <= 1 + opening.length / 50);
}

function signatureOf(bytes: Buffer): BinaryKind | undefined {
  const opening = bytes.toString("hex", 0, 12);
  const [description, holds] = SIGNATURES.find(([, , hex]) => hex.test(opening)) ?? [];
  return description && holds ? { description, holds } : undefined;
}

function binaryKind(bytes: Buffer, extension: string): BinaryKind {
  const kind = signatureOf(bytes);
  const isOffice =
    kind?.description === "an Office document" ||
    (kind?.holds === "files" && DOCUMENT_EXTENSION.test(extension));
  if (isOffice) {
    const hasMacros =
      bytes.includes("vbaProject.bin") || bytes.includes("_VBA_PROJECT", 0, "utf16le");
    // A ZIP's names are stored in the clear, so a script among a document's parts shows.
    const hasScripts = /\.(?:sh|py|js|ps1|bat|exe|dll|vbs)PK/.test(
      bytes.toString("latin1", Math.max(0, bytes.length - 1e6)),
    );
    if (hasMacros || hasScripts)
      return { description: "a document with macros or scripts", holds: "code" };
    return { description: "an Office document", holds: "data" };
  }
  if (CODE_EXTENSION.test(extension) && kind?.holds !== "code")
    return { description: "compiled code", holds: "code" };
  if (bytes.toString("latin1", 257, 262) === "ustar")
    return { description: "an archive", holds: "files" };
  return kind ?? { description: "binary data", holds: "data" };
}
