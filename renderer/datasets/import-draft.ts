import { create } from 'zustand';
import type { ReadOptions } from '../../core/corpus/options.ts';
import { SPLITS, type Split } from '../../core/corpus/sentence.ts';

export type SplitPaths = Partial<Record<Split, string>>;

export interface ImportDraft {
  /** Until the user types one, the name comes from the training file. */
  name?: string;
  paths: SplitPaths;
  options: ReadOptions;
  skipUnreadable: boolean;
}

const SPLIT_WORDS: Record<Split, RegExp> = {
  train: /(?<![a-z])train(ing)?(?![a-z])/i,
  // CoNLL 2003 calls its dev set `testa` and its test set `testb`.
  dev: /(?<![a-z])(dev(el(opment)?)?|val(id(ation)?)?|testa)(?![a-z])/i,
  test: /(?<![a-z])test(b|ing)?(?![a-z])/i,
};

const partsOf = (path: string): string[] => path.split(/[\\/]/).filter(Boolean);

/** Gives each file the split that its name says, and the rest the splits that are still free. */
export function assignSplits(taken: SplitPaths, paths: string[]): { paths: SplitPaths; leftOver: string[] } {
  const named: SplitPaths = {};
  const unnamed = paths.filter((path) => {
    const split = SPLITS.find((candidate) => SPLIT_WORDS[candidate].test(partsOf(path).at(-1) ?? ''));
    if (split) named[split] ??= path;
    return !split;
  });
  const assigned = { ...taken, ...named };
  for (const split of SPLITS) assigned[split] ||= unnamed.shift();
  return { paths: assigned, leftOver: paths.filter((path) => !Object.values(assigned).includes(path)) };
}

/** `genia_train.json` and `genia/train.json` both give `genia`. */
export function suggestName(trainPath: string): string {
  const [file = '', folder = ''] = partsOf(trainPath).toReversed();
  const tidy = (name: string): string => name.match(/[\p{L}\p{M}\p{N}]+/gu)?.join('-') ?? '';
  const isUploadFolder = /^[\da-f-]{36}$/.test(folder);
  return (
    tidy(file.split('.')[0]!.replace(SPLIT_WORDS.train, '')) || (!isUploadFolder && tidy(folder)) || 'dataset'
  );
}

export const EMPTY_DRAFT: ImportDraft = { name: undefined, paths: {}, options: {}, skipUnreadable: false };

export const useImportDraft = create<ImportDraft>(() => EMPTY_DRAFT);
