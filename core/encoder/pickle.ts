/** What a pickle may refer to. Nothing in the file is ever looked up or run beyond these. */
export interface PickleAllowance {
  /** The stand-in for a Python name such as `collections.OrderedDict`. It throws for a name that is not allowed. */
  global(name: string): unknown;
  persistent(id: unknown): unknown;
}

/**
 * Reads the pickles that `torch.save` writes, one after another, as plain data:
 * dictionaries become maps, and tuples and lists become arrays.
 */
export class PickleReader {
  position = 0;
  readonly #bytes: Buffer;
  readonly #allowance: PickleAllowance;

  constructor(bytes: Buffer, allowance: PickleAllowance) {
    this.#bytes = bytes;
    this.#allowance = allowance;
  }

  next(): unknown {
    const stack: unknown[] = [];
    const marks: number[] = [];
    const memo = new Map<number, unknown>();
    const sinceMark = (): unknown[] => stack.splice(marks.pop() ?? 0);
    const append = (items: unknown[]): void => {
      for (const item of items) (stack.at(-1) as unknown[]).push(item);
    };
    const setItems = (items: unknown[]): void => {
      const dictionary = stack.at(-1) as Map<unknown, unknown>;
      for (let key = 0; key < items.length; key += 2) dictionary.set(items[key], items[key + 1]);
    };

    // Each opcode is named as Python's pickletools names it.
    const operations: Record<string, () => unknown> = {
      '\x80': /* PROTO */ () => this.#take(1),
      '\x95': /* FRAME */ () => this.#take(8),
      '(': /* MARK */ () => marks.push(stack.length),
      N: /* NONE */ () => stack.push(null),
      '\x88': /* NEWTRUE */ () => stack.push(true),
      '\x89': /* NEWFALSE */ () => stack.push(false),
      K: /* BININT1 */ () => stack.push(this.#unsigned(1)),
      M: /* BININT2 */ () => stack.push(this.#unsigned(2)),
      J: /* BININT */ () => stack.push(this.#take(4).readInt32LE()),
      '\x8a': /* LONG1 */ () => stack.push(this.#sized(1).reduceRight((sum, byte) => sum * 256 + byte, 0)),
      G: /* BINFLOAT */ () => stack.push(this.#take(8).readDoubleBE()),
      U: /* SHORT_BINSTRING */ () => stack.push(this.#sized(1).toString()),
      T: /* BINSTRING */ () => stack.push(this.#sized(4).toString()),
      '\x8c': /* SHORT_BINUNICODE */ () => stack.push(this.#sized(1).toString()),
      X: /* BINUNICODE */ () => stack.push(this.#sized(4).toString()),
      ')': /* EMPTY_TUPLE */ () => stack.push([]),
      '\x85': /* TUPLE1 */ () => stack.push(stack.splice(-1)),
      '\x86': /* TUPLE2 */ () => stack.push(stack.splice(-2)),
      '\x87': /* TUPLE3 */ () => stack.push(stack.splice(-3)),
      t: /* TUPLE */ () => stack.push(sinceMark()),
      ']': /* EMPTY_LIST */ () => stack.push([]),
      a: /* APPEND */ () => append(stack.splice(-1)),
      e: /* APPENDS */ () => append(sinceMark()),
      '}': /* EMPTY_DICT */ () => stack.push(new Map()),
      s: /* SETITEM */ () => setItems(stack.splice(-2)),
      u: /* SETITEMS */ () => setItems(sinceMark()),
      q: /* BINPUT */ () => memo.set(this.#unsigned(1), stack.at(-1)),
      r: /* LONG_BINPUT */ () => memo.set(this.#unsigned(4), stack.at(-1)),
      '\x94': /* MEMOIZE */ () => memo.set(memo.size, stack.at(-1)),
      h: /* BINGET */ () => stack.push(memo.get(this.#unsigned(1))),
      j: /* LONG_BINGET */ () => stack.push(memo.get(this.#unsigned(4))),
      c: /* GLOBAL */ () => stack.push(this.#allowance.global(`${this.#line()}.${this.#line()}`)),
      '\x93': /* STACK_GLOBAL */ () => stack.push(this.#allowance.global(stack.splice(-2).join('.'))),
      Q: /* BINPERSID */ () => stack.push(this.#allowance.persistent(stack.pop())),
      b: /* BUILD: a state dictionary's attributes say nothing about its weights. */ () => stack.pop(),
      R: /* REDUCE */ () => {
        const [standIn, parameters] = stack.splice(-2) as [(...parameters: unknown[]) => unknown, unknown[]];
        stack.push(standIn(...parameters));
      },
    };

    for (;;) {
      const opcode = this.#take(1).toString('latin1');
      if (opcode === '.') return stack.pop();
      const operation = operations[opcode];
      if (!operation) throw new Error(`byte ${this.position - 1} of its pickle is not part of a checkpoint`);
      operation();
    }
  }

  #take(length: number): Buffer {
    if (length < 0 || this.position + length > this.#bytes.length) throw new Error('it is cut off');
    return this.#bytes.subarray(this.position, (this.position += length));
  }

  #unsigned(bytes: number): number {
    return this.#take(bytes).readUIntLE(0, bytes);
  }

  /** Bytes that follow their own count. */
  #sized(countBytes: number): Buffer {
    return this.#take(this.#unsigned(countBytes));
  }

  #line(): string {
    return this.#take(this.#bytes.indexOf('\n', this.position) + 1 - this.position)
      .toString()
      .trimEnd();
  }
}
