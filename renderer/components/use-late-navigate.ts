import { useEffect, useRef } from 'react';
import { useNavigate } from 'react-router';

/** Goes to the outcome of long work, unless the user has left this screen in the meantime. */
export function useLateNavigate(): (to: string) => void {
  const navigate = useNavigate();
  const shown = useRef(true);
  useEffect(() => () => void (shown.current = false), []);
  return (to) => void (shown.current && navigate(to));
}
