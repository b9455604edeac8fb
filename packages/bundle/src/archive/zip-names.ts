import { isUtf8 } from "node:buffer";

// Bytes 0x80 to 0xFF. TextDecoder has no code page 437.
const CP437 =
  "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐└┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀" +
  "αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u00a0";

/**
 * Decodes an entry's name. Many archivers write UTF-8 without setting its flag, so the bytes
 * decide. Otherwise it is the ZIP default, code page 437, and `guessed` says so.
 */
export function decodeZipName(bytes: Buffer): { name: string; guessed: boolean } {
  if (isUtf8(bytes)) return { name: bytes.toString(), guessed: false };
  const name = bytes
    .toString("latin1")
    .replace(/[\x80-\xff]/g, (byte) => CP437.charAt(byte.charCodeAt(0) - 0x80));
  return { name, guessed: true };
}
