import { randomUUID } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { INTERFACE_FOLDER } from './bundle.ts';

const MEDIA_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
  '.woff2': 'font/woff2',
};

function contentPolicy(nonce: string): string {
  return [
    "default-src 'none'",
    "script-src 'self'",
    `style-src 'self' 'nonce-${nonce}'`,
    "img-src 'self' data: blob:",
    "font-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join('; ');
}

/** A file of the interface, as both Electron and `spanlab serve` answer with it. */
export async function interfaceFile(pathname: string): Promise<Response> {
  const name = pathname === '/' ? 'index.html' : pathname.slice(1);
  const type = /^[\w-]+\.\w+$/.test(name) && MEDIA_TYPES[extname(name)];
  const content = type && (await readFile(join(INTERFACE_FOLDER, name)).catch(() => undefined));
  if (!type || !content) return new Response('There is no such file.', { status: 404 });

  const nonce = randomUUID();
  return new Response(name === 'index.html' ? String(content).replace('NONCE', nonce) : content, {
    headers: {
      'Content-Type': type,
      'Content-Security-Policy': contentPolicy(nonce),
      'X-Content-Type-Options': 'nosniff',
      'Referrer-Policy': 'same-origin',
      'Cache-Control': 'no-store',
    },
  });
}
