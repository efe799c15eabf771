import type { BinaryFile } from './binary-file.ts';

export interface Extent {
  start: number;
  length: number;
}

/** A 32-bit field with this value is continued in a zip64 record. */
const SEE_ZIP64 = 0xffffffff;

/**
 * Where each entry of an uncompressed zip archive lies, so that a tensor can be read without the rest.
 * The offsets are those of PKWARE's APPNOTE, section 4.3.
 */
export function locateStoredEntries(file: BinaryFile): Map<string, Extent> {
  const directory = readDirectory(file);
  const entries = new Map<string, Extent>();
  for (let at = 0; at < directory.length;) {
    const nameEnd = at + 46 + directory.readUInt16LE(at + 28);
    const name = directory.toString('utf8', at + 46, nameEnd);
    if (directory.readUInt16LE(at + 10) !== 0)
      throw file.damaged(`${name} is compressed, as PyTorch never leaves it`);

    // The zip64 record has just the fields that overflowed, in this order.
    let overflow = nameEnd + 4;
    const [length, , header] = [24, 20, 42].map((field) => {
      const value = directory.readUInt32LE(at + field);
      return value === SEE_ZIP64 ? Number(directory.readBigUInt64LE((overflow += 8) - 8)) : value;
    }) as [number, number, number];

    const local = file.bytes(header, 30);
    entries.set(name, { start: header + 30 + local.readUInt16LE(26) + local.readUInt16LE(28), length });
    at = nameEnd + directory.readUInt16LE(at + 30) + directory.readUInt16LE(at + 32);
  }
  return entries;
}

/** An archive without a comment ends in a 22-byte record. A zip64 one has 76 more bytes before it. */
function readDirectory(file: BinaryFile): Buffer {
  const tail = file.bytes(Math.max(0, file.size - 98), 98);
  const end = tail.subarray(76);
  if (end.indexOf('PK\x05\x06') !== 0) throw file.damaged('it is cut off');
  return tail.indexOf('PK\x06\x06') === 0
    ? file.bytes(Number(tail.readBigUInt64LE(48)), Number(tail.readBigUInt64LE(40)))
    : file.bytes(end.readUInt32LE(16), end.readUInt32LE(12));
}
