import type { Kind } from '../../../core/evaluation/matching.ts';
import { seriesColor } from '../../theme/palette.ts';

export const KIND_COLORS: Record<Kind, string> = {
  correct: seriesColor(2),
  type: seriesColor(3),
  boundary: seriesColor(1),
  both: seriesColor(7),
  missed: seriesColor(0),
  spurious: seriesColor(4),
};
