description: The full span model on ACE2005, as in the span paper's Table 2.
base: ace2005-span
variants:
  - { name: CBAM-RoPE-BAM, set: { model.variant: CBAM-RoPE-BAM } }
seeds: 5
published: cbam-span/table-2-ace2005
