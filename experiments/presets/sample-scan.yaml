# SCAN-Net with a tiny encoder, on the bundled corpus and its own trees. It needs no download and takes seconds.
dataset: sample
encoder: tiny
model:
  type: scan
  variant: hard
  heads: 4
  dropout: 0.1
  # An untrained encoder cannot read a question, so each query is just a word that it can tell from the others.
  queries: { EVENT: Festival, FACILITY: Hall, ORGANISATION: Council, PERSON: said, PLACE: in }
training:
  epochs: 10
  batchSize: 4
  learningRate: 2.0e-3
  encoderLearningRate: 1.0e-3
  weightDecay: 0.01
  clip: 1
