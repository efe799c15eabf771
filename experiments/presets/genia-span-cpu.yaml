# The span model on GENIA with a small encoder, for a machine without a GPU.
dataset: genia
encoder: sentence-transformers/all-MiniLM-L6-v2
model:
  type: span
  encoderLayers: 1
  wordDropout: 0.3
  outputDropout: 0.2
training:
  epochs: 3
  batchSize: 8
  learningRate: 1.0e-3
  encoderLearningRate: 1.5e-4
  clip: 1
