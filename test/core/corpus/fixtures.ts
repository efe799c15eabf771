import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fragmentsOf } from '../../../core/corpus/entities.ts';
import { describeProblem } from '../../../core/corpus/problems.ts';
import { readCorpus } from '../../../core/corpus/read.ts';
import { bundledPath } from '../../../core/paths.ts';
import { scratchFolder } from '../../cli/lab.ts';

export const SHARED = bundledPath('..', 'shared', 'data');
export const hasShared = existsSync(SHARED);

export function folderOf(files) {
  const folder = scratchFolder();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content as string);
  }
  return folder;
}

export function fileOf(content, name = 'corpus') {
  return join(folderOf({ [name]: content }), name);
}

export function jsonLines(...records) {
  return records.map((record) => `${JSON.stringify(record)}\n`).join('');
}

/** Each entity as `TYPE: its words`. */
function spelled(sentences) {
  return sentences.flatMap(({ tokens, entities }) =>
    entities.map((entity) => {
      const parts = fragmentsOf(entity).map(([start, end]) => tokens.slice(start, end).join(' '));
      return `${entity.type}: ${parts.join(' … ')}`;
    }),
  );
}

export async function readPath(path, options?) {
  const corpus = await readCorpus(path, options);
  const messages = (severity) =>
    corpus.problems.filter((problem) => problem.severity === severity).map(describeProblem);
  return {
    ...corpus,
    entities: spelled(corpus.sentences),
    errors: messages('error'),
    warnings: messages('warning'),
  };
}

export function read(content, options?) {
  return readPath(fileOf(content), options);
}

/** An ACE document. Mentions are `[type, words as the .sgm has them]`. */
export function aceDocument(name, body, mentions) {
  const sgm = `<DOC>\n<DOCID> ${name} </DOCID>\n<DOCTYPE SOURCE="newswire"> NEWS STORY </DOCTYPE>\n<BODY>\n<TEXT>\n${body}\n</TEXT>\n</BODY>\n</DOC>\n`;
  const text = sgm.replaceAll(/<[^>]*>/g, '');
  const entities = mentions.map(([type, words], index) => {
    const start = text.indexOf(words);
    const extent = `<charseq START="${start}" END="${start + words.length - 1}">${words}</charseq>`;
    const head = `<charseq START="${start}" END="${start}">${words[0]}</charseq>`;
    return `<entity ID="E${index}" TYPE="${type}"><entity_mention ID="E${index}-1" TYPE="NAM"><extent>${extent}</extent><head>${head}</head></entity_mention></entity>`;
  });
  const apf = `<?xml version="1.0"?>\n<!DOCTYPE source_file SYSTEM "apf.v5.1.1.dtd">\n<source_file URI="${name}.sgm"><document DOCID="${name}">\n${entities.join('\n')}\n</document></source_file>\n`;
  return { sgm, apf };
}
