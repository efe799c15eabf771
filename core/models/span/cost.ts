import type { SpanConfig } from '../../config/schema.ts';
import { encoderCost, type Cost, type EncoderSize, type SentenceSize } from '../../encoder/cost.ts';
import type { Task } from '../task.ts';
import { cellCount } from './cells.ts';

const MARKERS = 2;

export function spanCost(config: SpanConfig, task: Task, shape: EncoderSize, size: SentenceSize): Cost {
  const { lstmSize, biaffineSize, channels } = config;
  const blocks = config.variant === 'CBAM-RoPE-BAM' ? config.blocks : 0;
  const classes = task.types.length + 1;
  const cells = cellCount(size.words, task.maxSpanWidth);
  const { operations, floats, maps } = encoderCost(shape, size.pieces, MARKERS);
  return {
    operations:
      operations +
      size.words * (8 * lstmSize * (shape.width + lstmSize / 2) + 2 * classes * biaffineSize ** 2) +
      cells * (2 * classes * biaffineSize + 18 * blocks * channels ** 2),
    floats:
      floats +
      size.words * 2 * (size.longestWord * shape.width + classes * biaffineSize) +
      cells * (16 * classes + 18 * blocks * channels),
    maps,
  };
}
