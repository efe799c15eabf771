/**
 * The token that `spanlab serve` printed. It moves from the address to local storage, which, unlike a cookie,
 * no server on another port of this machine can read.
 */
export function serverToken(): string {
  const given = new URLSearchParams(location.search).get('token');
  if (given) {
    localStorage.setItem('token', given);
    history.replaceState(history.state, '', location.pathname + location.hash);
  }
  return localStorage.getItem('token') ?? '';
}
