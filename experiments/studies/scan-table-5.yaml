description: What attention and its two prunings add on ACE2005, as in SCAN-Net's Table 5.
base: ace2005-scan
variants:
  - { name: Baseline, set: { model.variant: baseline } }
  - { name: Attention, set: { model.variant: attention } }
  - { name: Soft pruning, set: { model.variant: soft } }
  - { name: Hard pruning, set: { model.variant: hard } }
seeds: 5
published: scan-net/table-5
