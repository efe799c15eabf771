import { parseXml, XmlElement, XmlError } from '@rgrove/parse-xml';
import { UserError } from '../errors.ts';
import type { Source } from './source.ts';

/** The root of an XML file. The parser loads no DTD and expands no declared entity, so a file can reach nothing. */
export function rootOf({ path, text }: Source): XmlElement {
  try {
    return parseXml(text.trimStart()).root!;
  } catch (error) {
    if (!(error instanceof XmlError)) throw error;
    const hint = error.message.includes('entity')
      ? ' Spanlab does not expand entities that a DTD declares.'
      : '';
    throw new UserError(`${path} is not well-formed XML: ${error.message.split('\n')[0]}.${hint}`);
  }
}

export function childrenOf(parent: XmlElement, name?: string): XmlElement[] {
  return parent.children
    .filter((child) => child instanceof XmlElement)
    .filter((child) => !name || child.name === name);
}
