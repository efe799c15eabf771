description: Do rotary positions and convolution blocks help on the bundled corpus? Needs no download.
base: sample-span
variants:
  - { name: BAM, set: { model.variant: BAM } }
  - { name: RoPE-BAM, set: { model.variant: RoPE-BAM } }
  - { name: CBAM-RoPE-BAM, set: { model.variant: CBAM-RoPE-BAM } }
seeds: 3
