# The span model on ACE2004, with the settings of its paper's Table 1. Import your own copy as ace2004.
dataset: ace2004
encoder: google-bert/bert-large-cased
model:
  type: span
  encoderLayers: 4
  lstmSize: 768
  biaffineSize: 384
training:
  epochs: 15
  batchSize: 8
  learningRate: 5.0e-4
  encoderLearningRate: 5.0e-6
  clip: 1
