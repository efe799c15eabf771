import koffi from 'koffi';

// From glibc's malloc.h.
const [M_TRIM_THRESHOLD, M_MMAP_MAX] = [-1, -4];

/**
 * On the CPU libtorch takes each tensor from malloc, and glibc hands large blocks back to the kernel as they are freed.
 * Faulting the same pages in again would take a fifth of every step.
 */
export function keepFreedMemory(): void {
  if (process.platform !== 'linux') return;
  const mallopt = koffi.load(null).func('int mallopt(int, int)');
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, -1);
}
