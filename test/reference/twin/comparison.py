"""Records what the twin computes, for Spanlab to match."""

import torch
from safetensors.torch import save_file

from .encoders import tokenizer_of
from .names import as_spanlab
from .training import Optimizer, build_model, to_device


def record(
    path: str,
    folder: str,
    types: list[str],
    model: dict,
    training: dict,
    steps: list[list[dict]],
    tuned: bool,
) -> dict:
    """Trains on each step's sentences. The output, gradients and entities are those of the first step."""
    torch.manual_seed(1)
    tokenizer = tokenizer_of(folder)
    twin = build_model(folder, tokenizer, types, model, tuned).eval()
    with torch.no_grad():
        # A bias of 0 or a norm's weight of 1 would hide a mistake.
        for weight in twin.parameters():
            weight += 0.1 * torch.randn_like(weight)

    tensors = {}

    def keep(kind: str, named: dict) -> None:
        tensors.update({f"{kind}/{name}": each.detach().clone() for name, each in named.items()})

    keep("before", as_spanlab(dict(twin.named_parameters())))
    optimizer = Optimizer(twin, training, len(steps), fused=tuned)
    result = {"losses": [], "gradientNorms": []}
    for step, records in enumerate(steps):
        items = twin.items(tokenizer.encode(records, types))
        batch = to_device(twin.collate(items, labelled=True), "cpu")
        output = twin(batch)
        loss = twin.loss(batch, output) / len(records)
        loss.backward()
        if step == 0:
            keep("output", twin.logits(batch, output))
            keep("gradient", as_spanlab({name: weight.grad for name, weight in twin.named_parameters()}))
            result["entities"] = predict(twin, items, types)
        result["losses"].append(loss.item())
        result["gradientNorms"].append(optimizer.step().item())

    keep("after", as_spanlab(dict(twin.named_parameters())))
    save_file(tensors, path)
    return result


@torch.no_grad()
def predict(twin, items: list, types: list[str]) -> list[list[dict]]:
    batch = to_device(twin.collate(items, labelled=False), "cpu")
    return [
        [
            {"start": first, "end": last + 1, "type": types[kind], "score": score}
            for first, last, kind, score in each
        ]
        for each in twin.decode(items, twin.accepted(batch, twin(batch)).numpy())
    ]
