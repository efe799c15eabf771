# Precision, recall and F1 in percent, on the test sets. The paper gives no seeds or variance.
source: >-
  Deng et al. (2023), Local Feature Enhancement for Nested Entity Recognition Using a Convolutional Block
  Attention Module, Applied Sciences 13(16)
experiments:
  table-2-ace2004:
    label: Table 2
    dataset: ACE2004
    encoder: bert-large-cased
    note: The other systems are as the paper quotes them, each with its own encoder.
    systems:
      - { name: Xie et al., total: [81.70, 77.40, 79.50] }
      - { name: Luan et al., total: [null, null, 84.70] }
      - { name: Straková et al., total: [null, null, 84.33] }
      - { name: Tan et al., total: [85.80, 84.80, 85.30] }
      - { name: Wang et al., total: [86.08, 86.48, 86.20] }
      - { name: Fu et al., total: [86.70, 86.50, 86.60] }
      - { name: Xu et al., total: [86.90, 85.80, 86.30] }
      - { name: Gao et al., total: [84.88, 85.78, 85.33] }
      - { name: CBAM-RoPE-BAM, total: [86.96, 86.36, 86.66], preset: ace2004-span }
  table-2-ace2005:
    label: Table 2
    dataset: ACE2005
    encoder: bert-large-cased
    note: The other systems are as the paper quotes them, each with its own encoder.
    systems:
      - { name: Xie et al., total: [79.00, 77.30, 78.20] }
      - { name: Luan et al., total: [null, null, 82.90] }
      - { name: Straková et al., total: [null, null, 83.42] }
      - { name: Tan et al., total: [83.80, 83.90, 83.90] }
      - { name: Wang et al., total: [83.95, 85.93, 84.60] }
      - { name: Fu et al., total: [84.50, 86.40, 85.40] }
      - { name: Xu et al., total: [85.70, 85.20, 85.40] }
      - { name: Gao et al., total: [84.23, 86.15, 85.18] }
      - { name: CBAM-RoPE-BAM, total: [84.94, 86.73, 85.83], preset: ace2005-span }
  table-2-genia:
    label: Table 2
    dataset: GENIA
    encoder: dmis-lab/biobert-v1.1
    note: The other systems are as the paper quotes them, each with its own encoder.
    systems:
      - { name: Luan et al., total: [null, null, 72.60] }
      - { name: Straková et al., total: [null, null, 78.20] }
      - { name: Tan et al., total: [79.20, 77.40, 78.30] }
      - { name: Wang et al., total: [79.45, 78.94, 79.10] }
      - { name: Fu et al., total: [78.20, 78.20, 78.20] }
      - { name: Xu et al., total: [80.30, 78.90, 79.60] }
      - { name: Gao et al., total: [80.62, 80.68, 80.65] }
      - { name: CBAM-RoPE-BAM, total: [82.35, 80.33, 81.33], preset: genia-span }
  table-3-msra:
    label: Table 3
    dataset: MSRA
    encoder: hfl/chinese-roberta-wwm-ext
    note: The other systems are as the paper quotes them, each with its own encoder.
    systems:
      - { name: Zhang and Yang, total: [93.57, 92.79, 93.18] }
      - { name: Yan et al., total: [null, null, 92.74] }
      - { name: Gui et al., total: [94.50, 92.93, 93.71] }
      - { name: Kong et al., total: [93.51, 92.51, 93.01] }
      - { name: Wu et al., total: [94.92, 94.19, 94.55] }
      - { name: CBAM-RoPE-BAM, total: [95.83, 95.76, 95.79], preset: msra-span }
  table-3-resume:
    label: Table 3
    dataset: Resume
    encoder: hfl/chinese-roberta-wwm-ext
    note: The other systems are as the paper quotes them, each with its own encoder.
    systems:
      - { name: Zhang and Yang, total: [94.81, 94.11, 94.46] }
      - { name: Yan et al., total: [null, null, 95.00] }
      - { name: Gui et al., total: [95.37, 94.84, 95.11] }
      - { name: Kong et al., total: [94.69, 95.21, 94.95] }
      - { name: Wu et al., total: [95.63, 95.52, 95.58] }
      - { name: CBAM-RoPE-BAM, total: [96.62, 96.32, 96.47], preset: resume-span }
  table-4:
    label: Table 4
    dataset: ACE2004
    encoder: bert-large-cased
    note: RoPE-BAM's figures for GPE are as printed, although that precision and recall cannot give that F1.
    systems:
      - name: BAM
        total: [84.55, 85.44, 84.99]
        types:
          GPE: [85.27, 86.93, 86.09]
          ORG: [77.12, 80.62, 78.83]
          PER: [89.61, 90.39, 90.00]
          LOC: [65.49, 70.48, 67.89]
          FAC: [70.93, 54.46, 61.62]
          VEH: [83.33, 88.24, 85.71]
          WEA: [65.52, 59.38, 62.30]
      - name: RoPE-BAM
        total: [87.16, 85.21, 86.17]
        types:
          GPE: [89.33, 89.33, 86.51]
          ORG: [80.94, 81.52, 81.23]
          PER: [90.82, 90.52, 90.67]
          LOC: [72.73, 76.19, 74.42]
          FAC: [69.07, 59.82, 64.11]
          VEH: [82.35, 82.35, 82.35]
          WEA: [84.21, 50.00, 62.72]
      - name: CBAM-RoPE-BAM
        total: [86.96, 86.36, 86.66]
        types:
          GPE: [88.40, 86.93, 87.66]
          ORG: [81.14, 82.61, 81.87]
          PER: [90.48, 90.12, 90.30]
          LOC: [68.91, 78.10, 73.21]
          FAC: [77.08, 66.07, 71.15]
          VEH: [85.00, 100.0, 91.89]
          WEA: [94.44, 53.12, 68.00]
  table-5:
    label: Table 5
    dataset: Resume
    encoder: hfl/chinese-roberta-wwm-ext
    systems:
      - name: BAM
        total: [94.27, 96.81, 95.52]
        types:
          NAME: [100.0, 99.12, 99.56]
          CONT: [100.0, 100.0, 100.0]
          RACE: [100.0, 100.0, 100.0]
          TITLE: [93.69, 96.11, 94.88]
          EDU: [95.69, 99.11, 97.37]
          ORG: [94.33, 96.20, 95.26]
          PRO: [84.62, 100.0, 91.67]
          LOC: [75.00, 100.0, 85.71]
      - name: RoPE-BAM
        total: [96.77, 95.46, 96.11]
        types:
          NAME: [99.11, 99.11, 99.11]
          CONT: [100.0, 96.43, 98.18]
          RACE: [93.33, 100.0, 96.55]
          TITLE: [97.34, 94.95, 96.16]
          EDU: [99.10, 98.21, 98.65]
          ORG: [95.15, 95.84, 95.50]
          PRO: [93.33, 84.85, 88.89]
          LOC: [100.0, 50.00, 66.67]
      - name: CBAM-RoPE-BAM
        total: [96.62, 96.32, 96.47]
        types:
          NAME: [99.12, 100.0, 99.56]
          CONT: [96.43, 96.43, 96.43]
          RACE: [100.0, 100.0, 100.0]
          TITLE: [96.99, 96.11, 96.55]
          EDU: [95.69, 99.11, 97.37]
          ORG: [97.05, 95.30, 96.17]
          PRO: [78.59, 100.0, 88.00]
          LOC: [100.0, 66.67, 80.00]
  figure-3:
    label: Figure 3 and Table 2
    dataset: GENIA
    encoder: dmis-lab/biobert-v1.1
    note: The text says that five blocks are best and that one beats none. The scores here are Table 2's; the other points of the figure are not included.
    systems:
      - { name: 5 blocks, total: [82.35, 80.33, 81.33] }
