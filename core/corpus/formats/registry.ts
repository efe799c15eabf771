import type { CorpusFile, Format } from '../corpus-file.ts';
import type { FormatName } from '../options.ts';
import { ace } from './ace.ts';
import { brat } from './brat.ts';
import { cluener } from './cluener.ts';
import { cmeee } from './cmeee.ts';
import { cnnNer } from './cnn-ner.ts';
import { columns } from './columns.ts';
import { doccano } from './doccano.ts';
import { dygiepp } from './dygiepp.ts';
import { geniaXml } from './genia-xml.ts';
import { huggingFace } from './huggingface.ts';
import { labelStudio } from './label-studio.ts';
import { luRoth } from './lu-roth.ts';
import { mrc } from './mrc.ts';
import { native } from './native.ts';
import { prodigy } from './prodigy.ts';
import { spans } from './spans.ts';
import { spert } from './spert.ts';
import { w2ner } from './w2ner.ts';

/** The first format that recognises a file reads it, so the more particular come first. */
const JSON_FORMATS = [
  native,
  w2ner,
  dygiepp,
  mrc,
  cnnNer,
  huggingFace,
  cluener,
  cmeee,
  spert,
  labelStudio,
  doccano,
  prodigy,
  spans,
];
const TEXT_FORMATS = [brat, ace, geniaXml, columns, luRoth];

export function formatNamed(name: FormatName): Format {
  return [...JSON_FORMATS, ...TEXT_FORMATS].find((format) => format.name === name)!;
}

export function recogniseFormat(file: CorpusFile): Format | undefined {
  return (file.isJson ? JSON_FORMATS : TEXT_FORMATS).find((format) => format.recognises(file));
}
