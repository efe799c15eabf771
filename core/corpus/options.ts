import { z } from 'zod';

export const FORMAT_NAMES = [
  'native',
  'w2ner',
  'spert',
  'cnn-ner',
  'dygiepp',
  'mrc',
  'cluener',
  'cmeee',
  'huggingface',
  'label-studio',
  'prodigy',
  'doccano',
  'spans',
  'brat',
  'ace',
  'genia-xml',
  'lu-roth',
  'columns',
] as const;
export type FormatName = (typeof FORMAT_NAMES)[number];

export const ENDS = ['exclusive', 'inclusive'] as const;
export const OFFSET_UNITS = ['tokens', 'characters', 'characters-lf', 'utf16', 'bytes'] as const;

/** What the user can say about a corpus where its content does not. Each key is also a flag. */
export const readOptionsSchema = z.strictObject({
  format: z.enum(FORMAT_NAMES).optional(),
  ends: z.enum(ENDS).optional(),
  offsets: z.enum(OFFSET_UNITS).optional(),
  /** A file with the names of numbered labels. */
  labels: z.string().min(1).optional(),
  /** The columns that hold entity tags, counted from 1. */
  tagColumns: z.array(z.int().min(1)).min(1).optional(),
  tokenColumn: z.int().min(1).optional(),
  encoding: z.string().min(1).optional(),
});

export type ReadOptions = z.infer<typeof readOptionsSchema>;

const path = z.string().min(1);

export const importSchema = z.object({
  train: path,
  dev: path.optional(),
  test: path.optional(),
  options: readOptionsSchema.optional(),
  /** Chooses the dev set, where there is none. */
  seed: z.int().min(0).optional(),
  /** Imports what can be read, and records the rest as problems. */
  skipUnreadable: z.boolean().optional(),
});

export type ImportRequest = z.infer<typeof importSchema>;

export const EXPORT_FORMATS = ['native', 'w2ner', 'layered-bio', 'brat'] as const;

export const exportSchema = z.object({
  folder: path,
  format: z.enum(EXPORT_FORMATS),
});

export type ExportRequest = z.infer<typeof exportSchema>;
