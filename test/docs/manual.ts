import { globSync, readFileSync } from 'node:fs';
import { marked, type Token } from 'marked';
import { bundledPath } from '../../core/paths.ts';

export const README = 'README.md';
export const PAGES = [README, ...globSync('docs/*.md', { cwd: bundledPath() }).sort()];

/** Every Markdown token of a page, at any depth, in the order of reading. */
export function tokensOf(page: string): Token[] {
  const tokens: Token[] = [];
  void marked.walkTokens(
    marked.lexer(readFileSync(bundledPath(page), 'utf8')),
    (token) => void tokens.push(token),
  );
  return tokens;
}

/** A page's fenced blocks. `marks` are the words after the language, such as `quick` or `file=study.yaml`. */
export function blocksOf(page: string): { language: string; marks: string[]; text: string }[] {
  return tokensOf(page).flatMap((token) => {
    if (token.type !== 'code') return [];
    const [language = '', ...marks] = token.lang?.split(' ') ?? [];
    return { language, marks, text: token.text };
  });
}
