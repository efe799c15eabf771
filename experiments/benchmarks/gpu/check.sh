#!/bin/sh
# Checks a GPU machine that has PyTorch, but perhaps no Node and no network. It runs this checkout's source
# with the Node, packages and data that `npm run gpu:bundle` packed.
#   check.sh [ops] [twin] [train] [bench] [--help]
#   check.sh run COMMAND…     runs any command with that Node
set -eu
cd "$(dirname "$0")/../../.."

archive=.gpu/bundle.tar.xz
[ -f "$archive" ] || { echo "There is no $archive. Make it with: npm run gpu:bundle" >&2; exit 1; }
unpacked="${XDG_CACHE_HOME:-$HOME/.cache}/spanlab/gpu-bundle-$(cksum <"$archive" | cut -d ' ' -f 1)"
if [ ! -d "$unpacked" ]; then
  mkdir -p "$unpacked.partial"
  # xz may be missing, while Python is sure to be there.
  tar -xJf "$archive" -C "$unpacked.partial" 2>/dev/null || python3 -m tarfile -e "$archive" "$unpacked.partial"
  mv "$unpacked.partial" "$unpacked"
fi
if [ -L node_modules ] || [ ! -d node_modules ]; then ln -sfn "$unpacked/node_modules" node_modules; fi
export PATH="$unpacked/bin:$PATH" SPANLAB_BENCH_DATA="$unpacked/train.jsonl" SPANLAB_BENCH_ENCODER="$unpacked/encoder"

if [ "${1:-}" = run ]; then shift; exec "$@"; fi
exec node experiments/benchmarks/gpu/check.ts "$@"
