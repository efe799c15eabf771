# SCAN-Net on GENIA, with the settings of its paper's Table 3.
dataset: genia
encoder: dmis-lab/biobert-base-cased-v1.2
model:
  type: scan
  variant: hard
  heads: 16
training:
  epochs: 20
  batchSize: 16
  learningRate: 2.0e-5
  encoderLearningRate: 2.0e-5
  weightDecay: 0.01
  clip: 1
  patience: 5
  stopOn: loss
