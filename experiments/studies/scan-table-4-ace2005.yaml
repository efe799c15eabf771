description: SCAN-Net against plain reading comprehension on ACE2005, as in its Table 4.
base: ace2005-scan
variants:
  - { name: Baseline, set: { model.variant: baseline } }
  - { name: SCAN-Net, set: { model.variant: hard } }
seeds: 5
published: scan-net/table-4-ace2005
