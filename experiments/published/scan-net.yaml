# Precision, recall and F1 in percent, on the test sets. The paper gives no seeds or variance.
source: >-
  Named Entity Recognition Networks Based on Syntactically Constrained Attention (2023), Applied Sciences 13(6)
experiments:
  table-4-ace2004:
    label: Table 4
    dataset: ACE2004
    encoder: bert-base-uncased
    note: The paper's authors ran the systems marked * themselves, and quote the others.
    systems:
      - { name: Straková et al., total: [null, null, 84.4] }
      - { name: Luan et al., total: [null, null, 84.7] }
      - { name: Yu et al. *, total: [85.42, 85.92, 85.67] }
      - { name: Li et al. *, total: [86.38, 85.07, 85.72] }
      - { name: SCAN-Net, total: [86.91, 85.11, 86.0], preset: ace2004-scan }
  table-4-ace2005:
    label: Table 4
    dataset: ACE2005
    encoder: bert-base-uncased
    note: The paper's authors ran the systems marked * themselves, and quote the others.
    systems:
      - { name: Straková et al., total: [null, null, 84.33] }
      - { name: Li et al. *, total: [85.48, 84.36, 84.92] }
      - { name: Yu et al. *, total: [84.5, 84.72, 84.61] }
      - { name: Hou et al., total: [83.95, 85.39, 84.66] }
      - { name: Yan et al., total: [83.16, 86.38, 84.74] }
      - { name: Li et al., total: [null, null, 84.30] }
      - { name: Yang et al., total: [84.61, 86.43, 85.53] }
      - { name: SCAN-Net, total: [85.98, 85.45, 85.71], preset: ace2005-scan }
  table-4-genia:
    label: Table 4
    dataset: GENIA
    encoder: dmis-lab/biobert-base-cased-v1.2
    note: The paper's authors ran the systems marked * themselves, and quote the others.
    systems:
      - { name: Straková et al., total: [null, null, 76.44] }
      - { name: Li et al. *, total: [79.62, 76.8, 78.19] }
      - { name: Yu et al. *, total: [79.43, 78.32, 78.87] }
      - { name: Hou et al., total: [79.45, 78.94, 79.19] }
      - { name: Yan et al., total: [78.87, 79.6, 79.23] }
      - { name: Li et al., total: [null, null, 78.30] }
      - { name: Yang et al., total: [78.08, 78.26, 78.16] }
      - { name: SCAN-Net, total: [79.95, 79.52, 79.73], preset: genia-scan }
  table-5:
    label: Table 5
    dataset: ACE2005
    encoder: bert-base-uncased
    systems:
      - { name: Baseline, total: [85.48, 84.36, 84.92] }
      - { name: Attention, total: [84.97, 85.08, 85.03] }
      - { name: Soft pruning, total: [84.91, 85.78, 85.34] }
      - { name: Hard pruning, total: [85.98, 85.45, 85.71] }
  figure-4:
    label: Figure 4 and section 4.4.2
    dataset: ACE2005
    encoder: bert-base-uncased
    note: The four GCN scores are the gains that the text states, added to Table 5's baseline. The text does not name the dataset, so that of Table 5 is assumed.
    systems:
      - { name: Baseline, total: [85.48, 84.36, 84.92] }
      - { name: BiGCN, total: [null, null, 85.14] }
      - { name: AGGCN, total: [null, null, 85.31] }
      - { name: BAGCN, total: [null, null, 85.59] }
      - { name: BAAGCN, total: [null, null, 85.62] }
      - { name: SCAN-Net, total: [85.98, 85.45, 85.71] }
