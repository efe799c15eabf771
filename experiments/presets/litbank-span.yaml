# The span model on LitBank, the open stand-in for ACE, with ACE2005's settings and a base-size encoder.
dataset: litbank
encoder: google-bert/bert-base-cased
model:
  type: span
  encoderLayers: 4
  lstmSize: 768
  biaffineSize: 384
training:
  epochs: 10
  batchSize: 12
  learningRate: 5.0e-4
  encoderLearningRate: 2.0e-5
  clip: 1
