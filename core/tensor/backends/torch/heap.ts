import koffi from 'koffi';

// From glibc's malloc.h.
const [M_TRIM_THRESHOLD, M_MMAP_MAX] = [-1, -4];
/** Enough for the shapes of one step. The next has other lengths. */
const CACHED_KERNELS = '32';

/** Suits libtorch's use of main memory to batches that never have the same shape twice. Call it before libtorch loads. */
export function tuneHeap(): void {
  // oneDNN and libtorch's wrapper of it would each keep a thousand bf16 kernels, which take gigabytes.
  process.env.ONEDNN_PRIMITIVE_CACHE_CAPACITY ??= CACHED_KERNELS;
  process.env.LRU_CACHE_CAPACITY ??= CACHED_KERNELS;
  if (process.platform !== 'linux') return;
  // glibc hands large blocks back as they are freed, and faulting them in again would take a sixth of every step.
  const mallopt = koffi.load(null).func('int mallopt(int, int)');
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, -1);
}
