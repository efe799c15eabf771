import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { Bert } from '../../core/encoder/bert.ts';
import { fetchSnapshot } from '../../core/encoder/hub.ts';
import { openEncoderFolder } from '../../core/encoder/open.ts';
import { piecesOf } from '../../core/encoder/packing.ts';
import { Parameters } from '../../core/tensor/parameters.ts';
import { initializeModel } from '../../core/models/registry.ts';
import { startEngine } from '../../core/tensor/engine.ts';
import { Dropout, gather, indices, read, scope } from '../../core/tensor/ops/index.ts';
import { FAMILIES } from '../core/encoder/fixtures.ts';
import { differences } from './comparison.ts';
import { startTwin } from './twin.ts';

const sentences = ['Interleukin-2 gene expression requires NF-kappa B .', 'Zürich , 北京'].map((text) => ({
  tokens: text.split(' '),
  entities: [],
}));
const query = 'find all proteins';

// What is checked here is how checkpoints are read, which is the same on every engine.
describe.runIf(process.env.SPANLAB_TEST_ENGINE === 'torch')('hidden states on real weights', () => {
  let twin;
  beforeAll(
    async () =>
      void ([twin] = await Promise.all([
        startTwin(),
        startEngine({ engine: 'torch', device: 'cpu', threads: 1 }),
      ])),
  );
  afterAll(() => twin?.[Symbol.dispose]());

  test.each(Object.entries(FAMILIES))('%s agrees with transformers', async (_family, name) => {
    const { folder } = await fetchSnapshot(name);
    const expected = twin.call('hiddenStates', { folder, sentences, query });

    const encoder = openEncoderFolder(folder);
    const parameters = new Parameters();
    const bert = new Bert(parameters, encoder);
    initializeModel({ parameters }, encoder, 1);
    const frame = encoder.tokenizer.frame(query);
    const inputs = sentences.map(({ tokens }) => ({ frame, pieces: piecesOf(tokens, encoder.tokenizer) }));
    const hidden = scope(() => {
      const { vectors, pieceRows } = bert.encode(inputs, { dropout: Dropout.off });
      return read(gather(vectors, indices(pieceRows)));
    });
    parameters.dispose();
    expect(differences({ hidden }, { hidden: await expected }, () => 1e-4)).toEqual([]);
  });
});
