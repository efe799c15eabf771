# SCAN-Net on ACE2005, with the settings of its paper's Table 3. Import your own copy as ace2005.
dataset: ace2005
encoder: google-bert/bert-base-uncased
model:
  type: scan
  variant: hard
  heads: 8
  queries:
    FAC: find facilities, such as buildings, roads, bridges and airports
    GPE: find geopolitical entities, such as countries, states and cities
    LOC: find locations, such as regions, mountains and bodies of water
    ORG: find organizations, such as companies, agencies and institutions
    PER: find persons, whether single people or groups of people
    VEH: find vehicles, such as cars, trains, ships and aircraft
    WEA: find weapons, such as guns, bombs and missiles
training:
  epochs: 20
  batchSize: 16
  learningRate: 2.0e-5
  encoderLearningRate: 2.0e-5
  weightDecay: 0.01
  clip: 1
  patience: 5
  stopOn: loss
