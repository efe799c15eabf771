# The span model with a tiny encoder, on the bundled corpus. It needs no download and takes seconds.
dataset: sample
encoder: tiny
model:
  type: span
  blocks: 2
  channels: 32
  encoderLayers: 1
  lstmSize: 128
  biaffineSize: 64
  wordDropout: 0.3
  outputDropout: 0.1
training:
  epochs: 8
  batchSize: 8
  learningRate: 4.0e-3
  encoderLearningRate: 1.0e-3
  clip: 1
