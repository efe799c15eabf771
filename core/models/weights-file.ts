import { openSafetensors, writeSafetensors } from '../encoder/safetensors.ts';
import { UserError } from '../errors.ts';
import type { Slot } from '../tensor/backend.ts';
import type { Parameters } from '../tensor/parameters.ts';

function entryName(slot: Slot, name: string): string {
  return slot === 'weight' ? name : `adam.${slot}.${name}`;
}

/** Atomic, and the same on every back end. */
export function saveWeights(
  path: string,
  parameters: Parameters,
  slots: Slot[],
  metadata?: Record<string, string>,
): void {
  const entries = slots.flatMap((slot) =>
    parameters.all.map(({ name, shape, index }) => ({
      name: entryName(slot, name),
      shape: [...shape],
      read: () => parameters.store.read(slot, index),
    })),
  );
  writeSafetensors(path, entries, metadata);
}

/** Returns the file's metadata. */
export function loadWeights(path: string, parameters: Parameters, slots: Slot[]): Record<string, string> {
  using file = openSafetensors(path);
  const names = new Set(file.names);
  for (const slot of slots) {
    for (const { name, shape, index } of parameters.all) {
      const stored = names.has(entryName(slot, name)) ? file.read(entryName(slot, name)) : undefined;
      if (stored?.shape.join() !== shape.join())
        throw new UserError(
          `${path} has no ${entryName(slot, name)} of shape [${shape.join(', ')}], which the model needs.`,
        );
      parameters.store.write(slot, index, stored.data);
    }
  }
  return file.metadata;
}
