import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { messageOf, UserError } from '../errors.ts';
import type { FloatArray } from '../tensor/tensor.ts';

/** Named tensors in an open file. Each is read when asked for. */
export interface WeightFile extends Disposable {
  names: string[];
  read(name: string): FloatArray;
}

/** One call of `read` or `write` moves less than 2 GiB. */
export const LARGEST_TRANSFER = 2 ** 30;

/** A file that is read in parts, and never past its end. */
export class BinaryFile implements Disposable {
  readonly path: string;
  readonly size: number;
  readonly #descriptor: number;

  constructor(path: string) {
    this.path = path;
    try {
      this.#descriptor = openSync(path, 'r');
    } catch (error) {
      throw new UserError(`Cannot read ${path}: ${messageOf(error)}`);
    }
    this.size = fstatSync(this.#descriptor).size;
  }

  /** The result starts at the beginning of its own memory, so any typed array can view it. */
  bytes(start: number, length: number): Buffer {
    if (start + length > this.size) throw this.damaged('it is cut off');
    const bytes = Buffer.allocUnsafeSlow(length);
    for (let done = 0; done < length;) {
      const read = readSync(
        this.#descriptor,
        bytes,
        done,
        Math.min(length - done, LARGEST_TRANSFER),
        start + done,
      );
      if (read === 0) throw this.damaged('it is cut off');
      done += read;
    }
    return bytes;
  }

  damaged(cause: string): UserError {
    return new UserError(`${this.path} is damaged: ${cause}. Download or copy it again.`);
  }

  [Symbol.dispose](): void {
    closeSync(this.#descriptor);
  }
}

/** Opens a file of weights through `index`, which finds its tensors, and closes it again if that fails. */
export function openWeightFile<Index>(path: string, index: (file: BinaryFile) => Index): Index & Disposable {
  const file = new BinaryFile(path);
  try {
    if (file.bytes(0, Math.min(file.size, 20)).includes('version https://git')) {
      throw new UserError(`${path} is a Git LFS pointer, not the weights. Run "git lfs pull" in its folder.`);
    }
    return { ...index(file), [Symbol.dispose]: () => file[Symbol.dispose]() };
  } catch (error) {
    file[Symbol.dispose]();
    throw error instanceof UserError ? error : file.damaged(messageOf(error));
  }
}

const FLOAT_FORMATS: Record<string, { bytes: number; decode(buffer: ArrayBufferLike): Float32Array }> = {
  F64: { bytes: 8, decode: (buffer) => new Float32Array(new Float64Array(buffer)) },
  F32: { bytes: 4, decode: (buffer) => new Float32Array(buffer) },
  F16: { bytes: 2, decode: (buffer) => new Float32Array(new Float16Array(buffer)) },
  BF16: {
    bytes: 2,
    decode: (buffer) =>
      new Float32Array(new Uint32Array(new Uint16Array(buffer)).map((bits) => bits << 16).buffer),
  },
};

/** The size of one number, or undefined for a type that is not a float. */
export function floatBytes(type: string): number | undefined {
  return FLOAT_FORMATS[type]?.bytes;
}

/** Reads `count` numbers as 32-bit floats. `type` is named as safetensors names it. */
export function readFloats(file: BinaryFile, type: string, start: number, count: number): Float32Array {
  const format = FLOAT_FORMATS[type];
  if (!format) {
    const types = Object.keys(FLOAT_FORMATS).join(', ');
    throw new UserError(`${file.path} has weights of type ${type}. Spanlab reads ${types}.`);
  }
  return format.decode(file.bytes(start, count * format.bytes).buffer);
}
