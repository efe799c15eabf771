description: SCAN-Net against plain reading comprehension on GENIA, as in its Table 4.
base: genia-scan
variants:
  - { name: Baseline, set: { model.variant: baseline } }
  - { name: SCAN-Net, set: { model.variant: hard } }
seeds: 5
published: scan-net/table-4-genia
