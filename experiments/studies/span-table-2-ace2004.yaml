description: The full span model on ACE2004, as in the span paper's Table 2.
base: ace2004-span
variants:
  - { name: CBAM-RoPE-BAM, set: { model.variant: CBAM-RoPE-BAM } }
seeds: 5
published: cbam-span/table-2-ace2004
