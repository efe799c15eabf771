# The span model on Resume, with the settings of its paper's Table 1.
dataset: resume
encoder: hfl/chinese-roberta-wwm-ext
model:
  type: span
  encoderLayers: 4
  lstmSize: 512
  biaffineSize: 256
training:
  epochs: 10
  batchSize: 12
  learningRate: 5.0e-3
  encoderLearningRate: 5.0e-6
  clip: 5
