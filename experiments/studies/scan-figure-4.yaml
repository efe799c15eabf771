description: Constrained attention against graph convolutions on ACE2005, as in SCAN-Net's Figure 4.
base: ace2005-scan
variants:
  - { name: Baseline, set: { model.variant: baseline } }
  - { name: BiGCN, set: { model.variant: bigcn } }
  - { name: AGGCN, set: { model.variant: aggcn } }
  - { name: BAGCN, set: { model.variant: bagcn } }
  - { name: BAAGCN, set: { model.variant: baagcn } }
  - { name: SCAN-Net, set: { model.variant: hard } }
seeds: 5
published: scan-net/figure-4
