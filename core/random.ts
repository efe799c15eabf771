/** MurmurHash3's finaliser: each input bit affects every output bit. */
function mix(value: number): number {
  value = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  value = Math.imul(value ^ (value >>> 13), 0xc2b2ae35);
  return (value ^ (value >>> 16)) >>> 0;
}

/**
 * A seeded stream of random numbers, named by keys: `new Random(seed, 'order', epoch)`.
 * A stream depends on its keys alone, so a resumed run rebuilds its random state from the seed and the step.
 */
export class Random {
  readonly #stream: number;
  #drawn = 0;

  constructor(...keys: (number | string)[]) {
    let stream = 0;
    for (const character of keys.join('/')) stream = mix(stream + 0x9e3779b9 + character.codePointAt(0)!);
    this.#stream = stream;
  }

  /** Uniform on [0, 1). */
  uniform(): number {
    return mix(mix(this.#drawn++) ^ this.#stream) / 2 ** 32;
  }

  /** A whole number from 0 to `limit` − 1. */
  below(limit: number): number {
    return Math.floor(this.uniform() * limit);
  }

  /** Standard normal, by Box and Muller's transform. */
  normal(): number {
    return Math.sqrt(-2 * Math.log(1 - this.uniform())) * Math.cos(2 * Math.PI * this.uniform());
  }

  shuffled<T>(items: readonly T[]): T[] {
    const result = [...items];
    for (let last = result.length - 1; last > 0; last--) {
      const chosen = this.below(last + 1);
      [result[last], result[chosen]] = [result[chosen]!, result[last]!];
    }
    return result;
  }
}
