// All that a model may use. Every op carries its gradient and runs on every back end.
export { fold, scope, type Tensor } from '../tensor.ts';
export { EXCLUDED, headLayout, paddingMask, selfAttention, type HeadLayout } from './attention.ts';
export * from './basic.ts';
export { convolve } from './convolution.ts';
export { Dropout } from './dropout.ts';
export { Groups } from './groups.ts';
export { gelu, layerNorm, linear, relu, sigmoid, softmax } from './layers.ts';
export { crossEntropy, probabilities, type Link } from './losses.ts';
export { bidirectionalLstm } from './lstm.ts';
export { groupMax, membership, type Membership } from './pooling.ts';
export { rotary } from './rotary.ts';
