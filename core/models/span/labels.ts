import type { SpanConfig } from '../../config/schema.ts';
import type { ScoredEntity, Span } from '../../corpus/sentence.ts';
import { byFallingScore, byPosition, dropConflicts } from '../selection.ts';
import type { Target, Task } from '../task.ts';
import type { Cells } from './cells.ts';

/** The 4·d spans whose two boundaries lie, in all, d words from those of `span`. */
function spansAt(distance: number, { start, end }: Span): Span[] {
  const spans: Span[] = [];
  for (let startShift = -distance; startShift <= distance; startShift++) {
    const rest = distance - Math.abs(startShift);
    for (const endShift of new Set([-rest, rest]))
      spans.push({ start: start + startShift, end: end + endShift });
  }
  return spans;
}

/** Between entities and a [cells, classes] table. Class 0 is "none", unless the model is multi-label. */
export class Labels {
  readonly classes: number;
  /** The column of the first type. */
  readonly firstType: number;
  readonly #config: SpanConfig;
  readonly #task: Task;

  constructor(config: SpanConfig, task: Task) {
    this.#config = config;
    this.#task = task;
    this.firstType = config.multiLabel ? 0 : 1;
    this.classes = this.firstType + task.types.length;
  }

  /** What each cell should predict, with boundary smoothing (Zhu and Li 2022) if it is set. */
  encode(targets: Target[][], cells: Cells): Float32Array {
    const { boundarySmoothing, smoothingDistance, multiLabel } = this.#config;
    const table = new Float32Array(cells.count * this.classes);
    const touched = new Set<number>();
    targets.forEach((entities, sentence) => {
      for (const entity of entities) {
        const gold = cells.find(sentence, entity)!;
        const give = (cell: number, mass: number): void => {
          table[cell * this.classes + this.firstType + entity.typeIndex]! += mass;
          touched.add(cell);
        };
        give(gold, 1 - boundarySmoothing);
        for (let distance = 1; boundarySmoothing > 0 && distance <= smoothingDistance; distance++)
          for (const span of spansAt(distance, entity))
            give(cells.find(sentence, span) ?? gold, boundarySmoothing / (4 * distance * smoothingDistance));
      }
    });
    if (multiLabel) return table.map((mass) => Math.min(1, mass));

    for (let cell = 0; cell < cells.count; cell++) if (!touched.has(cell)) table[cell * this.classes] = 1;
    for (const cell of touched) {
      const row = table.subarray(cell * this.classes, (cell + 1) * this.classes);
      const total = row.reduce((sum, mass) => sum + mass);
      if (total > 1) row.set(row.map((mass) => mass / total));
      else row[0] = 1 - total;
    }
    return table;
  }

  /** Each span's best class, or every type above one half if multi-label, less the spans that lose a conflict. */
  decode(probabilities: Float32Array, cells: Cells, sentence: number): ScoredEntity[] {
    const { multiLabel } = this.#config;
    const { types, decoding } = this.#task;
    const found: ScoredEntity[] = [];
    cells.forEachIn(sentence, (start, end, cell) => {
      const row = cell * this.classes;
      let best = 0;
      for (let column = 0; column < this.classes; column++) {
        const score = probabilities[row + column]!;
        if (multiLabel && score > 0.5) found.push({ start, end, type: types[column]!, score });
        if (score > probabilities[row + best]!) best = column;
      }
      if (!multiLabel && best > 0)
        found.push({ start, end, type: types[best - 1]!, score: probabilities[row + best]! });
    });
    return dropConflicts(found.toSorted(byFallingScore), decoding, multiLabel).toSorted(byPosition);
  }
}
