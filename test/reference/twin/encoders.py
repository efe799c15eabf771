"""What `transformers` makes of an encoder, and checkpoints as PyTorch really writes them."""

from dataclasses import asdict
from functools import cache
from pathlib import Path

import torch
from safetensors.torch import save_file
from transformers import AutoConfig, AutoModelForMaskedLM

from .pieces import Tokenizer, encode, encoder_inputs
from .training import load_encoder, to_device

tokenizer_of = cache(Tokenizer)


def pieces(folder: str, words: list[str]) -> list[list[int]]:
    return tokenizer_of(folder).split([words])[0]


def frames(folder: str, queries: list[str | None]) -> list[dict]:
    return [asdict(tokenizer_of(folder).frame(query)) for query in queries]


@torch.inference_mode()
def hidden_states(folder: str, sentences: list[dict], query: str | None = None) -> list[float]:
    """The last layer at each piece of each sentence, flattened."""
    tokenizer, encoder = tokenizer_of(folder), load_encoder(folder).eval()
    encoded = tokenizer.encode(sentences, [])
    batch = encoder_inputs(encoded, [tokenizer.frame(query)] * len(encoded), encoder.config)
    hidden = encode(encoder, to_device(batch, "cpu"))
    return (
        torch.cat([row[: len(each.ids)] for row, each in zip(hidden, encoded, strict=True)])
        .flatten()
        .tolist()
    )


def write_checkpoints(folder: str) -> None:
    """Draws weights for the folder's config, and saves the same numbers in each form that people have."""
    model = AutoModelForMaskedLM.from_config(AutoConfig.from_pretrained(folder))
    state = model.state_dict()
    for weight in state.values():
        # Sixty-fourths are exact in every float type.
        weight.copy_(torch.randint(-64, 64, weight.shape) / 64)
    state["bert.embeddings.position_ids"] = torch.arange(512).expand(1, -1)

    def as_from_tensorflow(name: str, weight: torch.Tensor) -> tuple[str, torch.Tensor]:
        name = name.replace("LayerNorm.weight", "LayerNorm.gamma").replace("LayerNorm.bias", "LayerNorm.beta")
        return name, weight.T.contiguous().T if weight.dim() == 2 else weight

    def save_as(dtype: torch.dtype, name: str) -> None:
        save_file({key: weight.to(dtype, copy=True) for key, weight in state.items()}, Path(folder, name))

    old = dict(as_from_tensorflow(*item) for item in state.items())
    shared = torch.cat([weight.flatten().float() for weight in state.values()]).split(
        [w.numel() for w in state.values()]
    )
    views = {
        name: part.view(weight.shape) for (name, weight), part in zip(state.items(), shared, strict=True)
    }

    save_as(torch.float32, "fp32.safetensors")
    save_as(torch.float16, "fp16.safetensors")
    save_as(torch.bfloat16, "bf16.safetensors")
    torch.save(state, Path(folder, "zip.bin"))
    torch.save(state, Path(folder, "protocol-4.bin"), pickle_protocol=4)
    torch.save(state, Path(folder, "legacy.bin"), _use_new_zipfile_serialization=False)
    torch.save(old, Path(folder, "from-tensorflow.bin"), _use_new_zipfile_serialization=False)
    torch.save(views, Path(folder, "one-storage.bin"))
    torch.save({name: weight.half() for name, weight in state.items()}, Path(folder, "fp16.bin"))
    torch.save(dict(model.bert.named_parameters()), Path(folder, "no-head.bin"))
    torch.save(model, Path(folder, "whole-module.bin"))
