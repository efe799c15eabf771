import type { Sentence } from '../corpus/sentence.ts';
import { UserError } from '../errors.ts';

/** Sentences, and how a message names them. */
export interface Named {
  name: string;
  sentences: readonly Sentence[];
}

function describe(token: string | undefined): string {
  return token === undefined ? 'the end of the sentence' : JSON.stringify(token);
}

/** Refuses predictions made on other sentences or other tokens, whose scores would mean nothing. */
export function checkAlignment(gold: Named, predicted: Named): void {
  const fix = 'Predictions must cover the same sentences, in the same order and with the same tokens.';
  if (gold.sentences.length !== predicted.sentences.length) {
    throw new UserError(
      `${gold.name} has ${gold.sentences.length} sentences, and ${predicted.name} has ${predicted.sentences.length}. ${fix}`,
    );
  }
  gold.sentences.forEach(({ tokens }, at) => {
    const others = predicted.sentences[at]!.tokens;
    for (let index = 0; index < Math.max(tokens.length, others.length); index++) {
      if (tokens[index]?.normalize() === others[index]?.normalize()) continue;
      throw new UserError(
        `Sentence ${at + 1} differs at token ${index + 1}: ${gold.name} has ${describe(tokens[index])}, ` +
          `and ${predicted.name} has ${describe(others[index])}. ${fix}`,
      );
    }
  });
}
