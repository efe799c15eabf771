"""What the comparison and the benchmark share: building a model, and its optimizer."""

from pathlib import Path

import numpy as np
import torch
from torch import nn
from transformers import AutoConfig, AutoModel

from .pieces import Tokenizer
from .scan import ScanModel
from .span import SpanModel

Model = SpanModel | ScanModel


def load_encoder(folder: str) -> nn.Module:
    """A folder without weights gives random ones."""
    config = AutoConfig.from_pretrained(folder)
    options = {} if config.model_type == "distilbert" else {"add_pooling_layer": False}
    if any(Path(folder).glob("*model.*")):
        return AutoModel.from_pretrained(folder, dtype=torch.float32, **options)
    return AutoModel.from_config(config, **options)


def build_model(folder: str, tokenizer: Tokenizer, types: list[str], settings: dict, tuned: bool) -> Model:
    kind = {"span": SpanModel, "scan": ScanModel}[settings["type"]]
    return kind(load_encoder(folder), tokenizer, types, settings, tuned)


def to_device(batch: dict, device: str) -> dict:
    def move(array: np.ndarray) -> torch.Tensor:
        tensor = torch.from_numpy(array)
        return tensor if device == "cpu" else tensor.pin_memory().to(device, non_blocking=True)

    return {name: move(value) if isinstance(value, np.ndarray) else value for name, value in batch.items()}


class Optimizer:
    """AdamW with clipping, linear warm-up and linear decay. `settings` is the `training` part of a config."""

    def __init__(self, model: Model, settings: dict, steps: int, fused: bool):
        groups = {}
        for name, weight in model.named_parameters():
            rate = settings["encoderLearningRate" if name.startswith("encoder.") else "learningRate"]
            groups.setdefault((rate, settings["weightDecay"] if weight.dim() > 1 else 0), []).append(weight)
        self.weights = list(model.parameters())
        self.clip = settings["clip"]
        self.adamw = torch.optim.AdamW(
            [
                {"params": weights, "lr": rate, "weight_decay": decay}
                for (rate, decay), weights in groups.items()
            ],
            fused=fused or None,
        )
        rising = round(settings["warmup"] * steps)
        self.schedule = torch.optim.lr_scheduler.LambdaLR(
            self.adamw,
            lambda done: (done + 1) / rising if done < rising else (steps - done) / (steps - rising),
        )

    def step(self) -> torch.Tensor:
        """Gives the gradient's norm before clipping."""
        norm = nn.utils.clip_grad_norm_(self.weights, self.clip)
        self.adamw.step()
        self.schedule.step()
        self.adamw.zero_grad()
        return norm
