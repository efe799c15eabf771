# SCAN-Net on GENIA with a small encoder and spaCy's trees, for a machine without a GPU.
dataset: genia
encoder: sentence-transformers/all-MiniLM-L6-v2
model:
  type: scan
  variant: hard
  heads: 16
  parser: en_core_web_sm
  dropout: 0.1
  # Short queries, since every piece of a query is encoded again for each sentence.
  queries: { DNA: dna, RNA: rna, cell_line: cell line, cell_type: cell type, protein: protein }
training:
  epochs: 2
  batchSize: 8
  learningRate: 1.0e-3
  encoderLearningRate: 1.5e-4
  weightDecay: 0.01
  clip: 1
