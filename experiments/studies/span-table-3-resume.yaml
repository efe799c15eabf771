description: The full span model on Resume, as in the span paper's Table 3.
base: resume-span
variants:
  - { name: CBAM-RoPE-BAM, set: { model.variant: CBAM-RoPE-BAM } }
seeds: 5
published: cbam-span/table-3-resume
