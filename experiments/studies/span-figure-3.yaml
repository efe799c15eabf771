description: From 0 to 7 convolution blocks on GENIA, as in the span paper's Figure 3.
base: genia-span
sweep: { setting: model.blocks, values: [0, 1, 2, 3, 4, 5, 6, 7] }
seeds: 5
published: cbam-span/figure-3
