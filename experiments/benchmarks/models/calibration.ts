import type { Entity } from '../../../core/corpus/sentence.ts';
import type { Model } from '../../../core/models/model.ts';
import { ScanModel } from '../../../core/models/scan/model.ts';
import { SpanModel } from '../../../core/models/span/model.ts';
import { Random } from '../../../core/random.ts';
import { Dropout, read, scope } from '../../../core/tensor/ops/index.ts';
import type { Prepare } from './protocol.ts';

/**
 * Untrained weights find everything or nothing, and the work of matching and decoding depends on how much is found.
 * This moves the output biases until the model finds as much as the gold has. The twin does the same.
 */
export function calibrate(model: Model, { task, sentences }: Prepare): void {
  const pass = { dropout: task === 'train' ? new Dropout(new Random('calibration')) : Dropout.off };
  const count = (key: (entity: Entity) => string): number =>
    sentences.reduce((total, { entities }) => total + new Set(entities.map(key)).size, 0);

  scope(() => {
    if (model instanceof SpanModel) {
      const { logits } = model.forward(sentences, pass);
      const table = read(logits);
      const margins = Float32Array.from({ length: logits.rows }, (_, cell) => {
        const [none, ...types] = table.subarray(cell * logits.width, (cell + 1) * logits.width);
        return Math.max(...types) - none!;
      });
      const spans = count(({ start, end }) => `${start} ${end}`);
      shiftBias(model, 'biaffine.linear.left.bias', exceededBy(spans, margins));
    } else if (model instanceof ScanModel) {
      const output = model.forward(sentences, pass);
      for (const edge of ['start', 'end'] as const) {
        const boundaries = count((entity) => `${entity[edge]} ${entity.type}`);
        shiftBias(model, `${edge}.bias`, -exceededBy(boundaries, read(output[edge])));
      }
    }
  });
}

/** The value that `count` of the others exceed. */
function exceededBy(count: number, values: Float32Array): number {
  return values.toSorted().at(-1 - count)!;
}

/** Shifts the first number of a bias. */
function shiftBias({ parameters }: Model, name: string, shift: number): void {
  const { index } = parameters.all.find((parameter) => parameter.name === name)!;
  const bias = parameters.store.read('weight', index);
  parameters.store.write('weight', index, bias.with(0, bias[0]! + shift));
}
