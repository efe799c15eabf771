import { useLocation, useNavigate } from 'react-router';

/**
 * A piece of a screen's state that lives in the address, so that it is still there after going back.
 * With `history: 'push'`, each change is a step to go back from.
 */
export function useUrlState<T extends string = string>(
  name: string,
  initial: NoInfer<T>,
  history: 'push' | 'replace' = 'replace',
): [T, (value: T | null) => void] {
  const navigate = useNavigate();
  const value = (new URLSearchParams(useLocation().search).get(name) as T | null) ?? initial;
  const setValue = (next: T | null): void => {
    // The address is read afresh, so that several changes in one event all count.
    const search = new URLSearchParams(location.hash.split('?')[1]);
    if (next === null || next === initial) search.delete(name);
    else search.set(name, next);
    void navigate({ search: search.toString() }, { replace: history === 'replace' });
  };
  return [value, setValue];
}
