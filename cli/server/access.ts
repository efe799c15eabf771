import { randomBytes, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';

/** Any port passes, since an SSH tunnel may end on another one. Any other name may be a rebound one. */
const LOOPBACK_HOST = /^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/i;

export interface Refusal {
  status: 401 | 403;
  message: string;
}

function matches(given: string | null | undefined, secret: string): boolean {
  const [a, b] = [Buffer.from(given ?? ''), Buffer.from(secret)];
  return a.length === b.length && timingSafeEqual(a, b);
}

/**
 * Who may use the server. Browsers send a cookie to every port of a machine, so the cookie opens only the interface's own
 * files, and all that reaches the workspace needs the token itself.
 */
export class Access {
  readonly token = randomBytes(24).toString('hex');
  readonly #cookie = `spanlab-${randomBytes(4).toString('hex')}=${randomBytes(24).toString('hex')}`;

  get setCookie(): string {
    return `${this.#cookie}; HttpOnly; SameSite=Strict; Path=/`;
  }

  refusal({ headers }: IncomingMessage, url: URL, target: 'interface' | 'workspace'): Refusal | undefined {
    if (!LOOPBACK_HOST.test(headers.host ?? '')) {
      return {
        status: 403,
        message: 'Spanlab answers only as localhost. From another machine, use an SSH tunnel.',
      };
    }
    if (headers.origin !== undefined && headers.origin !== `http://${headers.host}`) {
      return { status: 403, message: 'Spanlab does not answer pages of other sites.' };
    }
    const hasCookie = headers.cookie?.split('; ').some((cookie) => matches(cookie, this.#cookie));
    if (matches(url.searchParams.get('token'), this.token) || (target === 'interface' && hasCookie))
      return undefined;
    return { status: 401, message: 'Open the whole address that `spanlab serve` printed, with its token.' };
  }
}
