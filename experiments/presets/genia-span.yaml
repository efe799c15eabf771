# The span model on GENIA, with the settings of its paper's Table 1.
dataset: genia
encoder: dmis-lab/biobert-v1.1
model:
  type: span
  encoderLayers: 1
  lstmSize: 512
  biaffineSize: 256
training:
  epochs: 10
  batchSize: 8
  learningRate: 5.0e-4
  encoderLearningRate: 5.0e-6
  clip: 5
