description: What rotary positions and convolution blocks add on ACE2004, as in the span paper's Table 4.
base: ace2004-span
variants:
  - { name: BAM, set: { model.variant: BAM } }
  - { name: RoPE-BAM, set: { model.variant: RoPE-BAM } }
  - { name: CBAM-RoPE-BAM, set: { model.variant: CBAM-RoPE-BAM } }
seeds: 5
published: cbam-span/table-4
