// Fingerprints are stored, so what counts as a word, and how a run is hashed, must never change.

const SEPARATOR = 1;
const LETTER = 2;
/** A character of a script that is written without spaces is a word by itself. */
const WORD = 3;
const BOOKKEEPING = /^ {0,4}(name|version|author|license|created|updated):.{0,80}$/gm;
const FNV_START = 0x811c9dc5;

const classes = new Uint8Array(0x10000);

/** The sorted, distinct hashes of every run of four words. */
export function runsOf(texts: Iterable<string>): Uint32Array {
  let hashes = new Uint32Array(1024);
  let count = 0;
  for (const text of texts) {
    const plain = normalise(text);
    let [first, second, third, words] = [0, 0, 0, 0];
    for (let at = 0; at < plain.length; ) {
      const kind = classOf(plain.charCodeAt(at));
      if (kind === SEPARATOR) {
        at++;
        continue;
      }
      let word = FNV_START;
      do word = Math.imul(word ^ plain.charCodeAt(at++), 0x01000193);
      while (kind === LETTER && at < plain.length && classOf(plain.charCodeAt(at)) === LETTER);

      if (++words >= 4) {
        if (count === hashes.length) hashes = doubled(hashes);
        hashes[count++] = mix(mix(mix(mix(0, first), second), third), word);
      }
      first = second;
      second = third;
      third = word;
    }
  }
  const sorted = hashes.subarray(0, count).sort();
  let distinct = 0;
  for (const hash of sorted)
    if (distinct === 0 || hash !== sorted[distinct - 1]) sorted[distinct++] = hash;
  return sorted.subarray(0, distinct);
}

export function hasRun(runs: Uint32Array, hash: number): boolean {
  let low = 0;
  let high = runs.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((runs[middle] as number) < hash) low = middle + 1;
    else high = middle;
  }
  return runs[low] === hash;
}

/** Letter case and invisible characters play no part; nor does the header's bookkeeping. */
function normalise(text: string): string {
  return text
    .replace(BOOKKEEPING, "")
    .replace(/[^\0-\x7f]{1,4096}/gu, (wide) =>
      wide.replace(/\p{Default_Ignorable_Code_Point}/gu, ""),
    )
    .normalize("NFKC")
    .toLowerCase();
}

function classOf(unit: number): number {
  return classes[unit] || classify(unit);
}

function classify(unit: number): number {
  const character = String.fromCharCode(unit);
  const unspaced = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u.test(character);
  const kind = unspaced ? WORD : /[\p{L}\p{N}\p{M}]/u.test(character) ? LETTER : SEPARATOR;
  classes[unit] = kind;
  return kind;
}

function mix(hash: number, word: number): number {
  const stirred = Math.imul(hash ^ word, 0x85ebca6b);
  return Math.imul(stirred ^ (stirred >>> 15), 0xc2b2ae35) ^ (stirred >>> 13);
}

function doubled(hashes: Uint32Array): Uint32Array<ArrayBuffer> {
  const larger = new Uint32Array(hashes.length * 2);
  larger.set(hashes);
  return larger;
}
