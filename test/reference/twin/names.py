"""The twin's weights under Spanlab's names and in its layouts."""

import re

import torch

Weights = dict[str, torch.Tensor]

RENAMED = [
    (r"encoder\.embeddings\.word_embeddings\.weight", "encoder.embeddings.words"),
    (r"encoder\.embeddings\.position_embeddings\.weight", "encoder.embeddings.positions"),
    (r"encoder\.embeddings\.token_type_embeddings\.weight", "encoder.embeddings.segments"),
    (r"encoder\.embeddings\.LayerNorm", "encoder.embeddings.norm"),
    (r"encoder\.encoder\.layer", "encoder.layers"),
    (r"(.*)\.attention\.self\.(?:query|key|value)", r"\1.qkv"),
    (r"(.*)\.attention\.output\.dense", r"\1.attentionOutput"),
    (r"(.*)\.attention\.output\.LayerNorm", r"\1.attentionNorm"),
    (r"(.*)\.intermediate\.dense", r"\1.expand"),
    (r"(.*)\.output\.dense", r"\1.contract"),
    (r"(.*)\.output\.LayerNorm", r"\1.outputNorm"),
    # The span model
    (r"lstm\.(weight|bias)_ih.*", r"lstm.input.\1"),
    (r"lstm\.(weight|bias)_hh.*", r"lstm.recurrent.\1"),
    (r"(bilinear|linear)", r"biaffine.\1"),
    (r"(blocks\.\d)\.convolution", r"\1.features"),
    (r"local", "gridOutput"),
    # SCAN-Net
    (r"syntax\.channels\.", ""),
    (r"syntax\.feed_forward", "aggregation.feedForward"),
    (r"syntax\.norm", "aggregation.norm"),
    (r"bigcn\.down\.(\d)", r"bigcn.\1.children"),
    (r"bigcn\.up\.(\d)", r"bigcn.\1.head"),
    (r"(aggcn\.(?:first|second))\.\d+", r"\1"),
    (r"match\.0", "match.pair"),
    (r"match\.3", "match.output"),
]


def as_spanlab(weights: Weights) -> Weights:
    """Weights that get the same name are joined along their first axis."""
    parts = {}
    for name, weight in weights.items():
        for pattern, replacement in RENAMED:
            name = re.sub(f"^{pattern}", replacement, name)
        parts.setdefault(name, []).append(weight.detach())
    joined = {name: torch.cat(each) for name, each in parts.items()}
    return {name: weight.contiguous() for name, weight in lay_out(joined).items()}


def lay_out(weights: Weights) -> Weights:
    # Convolutions have their channels last.
    weights = {name: each.permute(0, 2, 3, 1) if each.dim() == 4 else each for name, each in weights.items()}
    for pair in ("biaffine.linear", "grid", "match.pair"):
        if f"{pair}.weight" in weights:
            left, right = weights.pop(f"{pair}.weight").chunk(2, 1)
            weights |= {f"{pair}.left.weight": left, f"{pair}.right.weight": right}
            weights[f"{pair}.left.bias"] = weights.pop(f"{pair}.bias")
    if "biaffine.bilinear" in weights:
        weights["biaffine.bilinear"] = weights["biaffine.bilinear"].mT.flatten(0, 1)
        weights["lstm.recurrent.weight"] = weights["lstm.recurrent.weight"].unflatten(0, (2, -1))
    if "aggcn.second.weight" in weights:
        width = weights["aggcn.first.weight"].shape[1]
        weights["aggcn.second.weight"], dense = weights["aggcn.second.weight"].tensor_split([width], 1)
        weights["aggcn.dense"] = dense.unflatten(0, (-1, dense.shape[1]))
    return weights
