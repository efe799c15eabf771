description: The full span model on MSRA, as in the span paper's Table 3.
base: msra-span
variants:
  - { name: CBAM-RoPE-BAM, set: { model.variant: CBAM-RoPE-BAM } }
seeds: 5
published: cbam-span/table-3-msra
