import { create } from 'zustand';

/** The ticked runs. They stay ticked during a look at another screen. */
export const useSelection = create(() => ({ selected: new Set<string>() }));

export function select(ids: string[], ticked: boolean): void {
  useSelection.setState(({ selected }) => ({
    selected: ticked ? selected.union(new Set(ids)) : selected.difference(new Set(ids)),
  }));
}
