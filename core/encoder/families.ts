import { z } from 'zod';
import { UserError } from '../errors.ts';
import type { EncoderShape } from './encoder.ts';
import { parseAs } from './folder-files.ts';

/** What a `config.json` says about an encoder. */
export interface Architecture {
  shape: EncoderShape;
  /** For each part of a layer, the checkpoint's modules whose rows it stacks. */
  layerModules: (layer: number) => Record<LayerPart, string[]>;
}

export type LayerPart = 'qkv' | 'attentionOutput' | 'attentionNorm' | 'expand' | 'contract' | 'outputNorm';

const count = z.int().min(1);
const dropout = z.number().min(0).lt(1).default(0.1);
const gelu = z.literal('gelu', 'Spanlab has the "gelu" activation only').optional();

const bertConfig = z.object({
  hidden_size: count.default(768),
  num_hidden_layers: count.default(12),
  num_attention_heads: count.default(12),
  intermediate_size: count.default(3072),
  vocab_size: count,
  max_position_embeddings: count.default(512),
  type_vocab_size: count.default(2),
  pad_token_id: z.int().min(0).nullish(),
  layer_norm_eps: z.number().positive().default(1e-12),
  hidden_dropout_prob: dropout,
  attention_probs_dropout_prob: dropout,
  hidden_act: gelu,
  position_embedding_type: z.literal('absolute', 'Spanlab has "absolute" positions only').nullish(),
});

const distilBertConfig = z.object({
  dim: count.default(768),
  n_layers: count.default(6),
  n_heads: count.default(12),
  hidden_dim: count.default(3072),
  vocab_size: count,
  max_position_embeddings: count.default(512),
  dropout,
  attention_dropout: dropout,
  activation: gelu,
});

function bert(json: unknown, path: string, positionsFollowPadding = false): Architecture {
  const config = parseAs(bertConfig, json, path);
  return {
    shape: {
      width: config.hidden_size,
      layers: config.num_hidden_layers,
      heads: config.num_attention_heads,
      feedForwardWidth: config.intermediate_size,
      vocabularySize: config.vocab_size,
      positions: config.max_position_embeddings,
      firstPosition: positionsFollowPadding ? (config.pad_token_id ?? 1) + 1 : 0,
      segments: config.type_vocab_size,
      normEpsilon: config.layer_norm_eps,
      dropout: config.hidden_dropout_prob,
      attentionDropout: config.attention_probs_dropout_prob,
    },
    layerModules: (layer) => ({
      qkv: ['query', 'key', 'value'].map((name) => `encoder.layer.${layer}.attention.self.${name}`),
      attentionOutput: [`encoder.layer.${layer}.attention.output.dense`],
      attentionNorm: [`encoder.layer.${layer}.attention.output.LayerNorm`],
      expand: [`encoder.layer.${layer}.intermediate.dense`],
      contract: [`encoder.layer.${layer}.output.dense`],
      outputNorm: [`encoder.layer.${layer}.output.LayerNorm`],
    }),
  };
}

function roberta(json: unknown, path: string): Architecture {
  return bert(json, path, true);
}

function distilBert(json: unknown, path: string): Architecture {
  const config = parseAs(distilBertConfig, json, path);
  return {
    shape: {
      width: config.dim,
      layers: config.n_layers,
      heads: config.n_heads,
      feedForwardWidth: config.hidden_dim,
      vocabularySize: config.vocab_size,
      positions: config.max_position_embeddings,
      firstPosition: 0,
      segments: 0,
      normEpsilon: 1e-12,
      dropout: config.dropout,
      attentionDropout: config.attention_dropout,
    },
    layerModules: (layer) => ({
      qkv: ['q_lin', 'k_lin', 'v_lin'].map((name) => `transformer.layer.${layer}.attention.${name}`),
      attentionOutput: [`transformer.layer.${layer}.attention.out_lin`],
      attentionNorm: [`transformer.layer.${layer}.sa_layer_norm`],
      expand: [`transformer.layer.${layer}.ffn.lin1`],
      contract: [`transformer.layer.${layer}.ffn.lin2`],
      outputNorm: [`transformer.layer.${layer}.output_layer_norm`],
    }),
  };
}

const FAMILIES = new Map([
  ['bert', (json: unknown, path: string) => bert(json, path)],
  ['roberta', roberta],
  ['xlm-roberta', roberta],
  ['camembert', roberta],
  ['distilbert', distilBert],
]);

/** Reads the content of a `config.json`. `path` is for messages. */
export function architectureOf(json: unknown, path: string): Architecture {
  // BioBERT's config is older than this key.
  const { model_type: type } = parseAs(z.object({ model_type: z.string().default('bert') }), json, path);
  const family = FAMILIES.get(type);
  if (!family) {
    const types = [...FAMILIES.keys()].join(', ');
    throw new UserError(`${path} describes a model of type "${type}". Choose an encoder of type ${types}.`);
  }
  const architecture = family(json, path);
  const { width, heads } = architecture.shape;
  if (width % heads !== 0)
    throw new UserError(`${path}: ${heads} heads do not divide the width of ${width}.`);
  return architecture;
}
