description: The full span model on GENIA, as in the span paper's Table 2.
base: genia-span
variants:
  - { name: CBAM-RoPE-BAM, set: { model.variant: CBAM-RoPE-BAM } }
seeds: 5
published: cbam-span/table-2-genia
