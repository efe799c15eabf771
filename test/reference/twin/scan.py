"""SCAN-Net: "Named Entity Recognition Networks Based on Syntactically Constrained Attention", 2023.
Equation numbers are the paper's."""

import numpy as np
import torch
import torch.nn.functional as F
from torch import nn

from .decoding import Entity, drop_conflicts
from .pieces import Sentence, Tokenizer, encode, encoder_inputs, pad, possible_spans, take

CHANNELS = {
    "baseline": [],
    "attention": ["attention"],
    "soft": ["attention"],
    "hard": ["attention"],
    "bigcn": ["bigcn"],
    "aggcn": ["aggcn"],
    "bagcn": ["bigcn", "aggcn"],
    "baagcn": ["bigcn", "aggcn", "attention"],
}


def tree_links(heads: list[int], ancestors: bool) -> np.ndarray:
    """[2, words, words]: the links to each word's head, and the adjacency of attention, with self-loops."""
    to_head, to_ancestors = np.eye(len(heads), dtype=bool), np.eye(len(heads), dtype=bool)
    for word, head in enumerate(heads):
        to_head[word, head] |= head >= 0
        while ancestors and head >= 0:
            to_ancestors[word, head] = True
            head = heads[head]
    return np.stack([to_head, to_ancestors if ancestors else to_head | to_head.T])


def split_heads(x: torch.Tensor, heads: int) -> torch.Tensor:
    return x.unflatten(-1, (heads, -1)).transpose(1, 2)  # [pairs, heads, pieces, width / heads]


def attention_scores(query: torch.Tensor, key: torch.Tensor, heads: int) -> torch.Tensor:
    """Equation 1: [pairs, heads, pieces, pieces]."""
    query, key = split_heads(query, heads), split_heads(key, heads)
    return query @ key.mT / query.shape[-1] ** 0.5


class ConstrainedAttention(nn.Module):
    """Equations 1 to 7."""

    def __init__(self, width: int, settings: dict):
        super().__init__()
        self.heads = settings["heads"]
        self.constraint = {"attention": None, "soft": "add"}.get(settings["variant"], settings["pruning"])
        self.query, self.key, self.value = (nn.Linear(width, width) for _ in range(3))

    def forward(self, h: torch.Tensor, real: torch.Tensor, links: torch.Tensor) -> torch.Tensor:
        adjacency = links[:, 1:]
        scores = attention_scores(self.query(h), self.key(h), self.heads)
        if self.constraint == "add":
            scores = scores + adjacency
        elif self.constraint == "multiply":
            scores = scores * adjacency
        elif self.constraint == "mask":
            scores = scores.masked_fill(~adjacency, -torch.inf)
        weights = scores.masked_fill(~real[:, None, None], -torch.inf).softmax(-1)
        return (weights @ split_heads(self.value(h), self.heads)).transpose(1, 2).flatten(2)


class GraphConvolution(nn.Linear):
    def forward(self, adjacency: torch.Tensor, h: torch.Tensor) -> torch.Tensor:
        return (adjacency @ F.linear(h, self.weight) + self.bias).relu()


class BiGCN(nn.Module):
    def __init__(self, width: int, settings: dict):
        super().__init__()
        self.down, self.up = (
            nn.ModuleList(GraphConvolution(width, width // 2) for _ in range(2)) for _ in range(2)
        )

    def forward(self, h: torch.Tensor, real: torch.Tensor, links: torch.Tensor) -> torch.Tensor:
        to_children, to_head = (
            F.normalize((adjacency & real[:, None]).to(h.dtype), p=1, dim=-1)
            for adjacency in (links[:, 0].mT, links[:, 0])
        )
        for down, up in zip(self.down, self.up, strict=True):
            h = torch.cat([down(to_children, h), up(to_head, h)], -1)
        return h


class AGGCN(nn.Module):
    def __init__(self, width: int, settings: dict):
        super().__init__()
        heads = settings["heads"]
        growth = width // (2 * heads)
        self.query, self.key, self.join = (nn.Linear(width, width) for _ in range(3))
        self.first = nn.ModuleList(GraphConvolution(width, growth) for _ in range(heads))
        self.second = nn.ModuleList(GraphConvolution(width + growth, growth) for _ in range(heads))

    def forward(self, h: torch.Tensor, real: torch.Tensor, links: torch.Tensor) -> torch.Tensor:
        scores = attention_scores(self.query(h), self.key(h), len(self.first))
        adjacencies = scores.masked_fill(~real[:, None, None], -torch.inf).softmax(-1).unbind(1)
        outputs = []
        for adjacency, first, second in zip(adjacencies, self.first, self.second, strict=True):
            earlier = first(adjacency, h)
            outputs += [earlier, second(adjacency, torch.cat([h, earlier], -1))]
        return self.join(torch.cat(outputs, -1))


class Syntax(nn.Module):
    """The variant's channels, aggregated by equations 8 to 10."""

    def __init__(self, width: int, settings: dict):
        super().__init__()
        kinds = {"attention": ConstrainedAttention, "bigcn": BiGCN, "aggcn": AGGCN}
        self.alpha = settings["alpha"]
        self.channels = nn.ModuleDict(
            {name: kinds[name](width, settings) for name in CHANNELS[settings["variant"]]}
        )
        self.dropout = nn.Dropout(settings["dropout"])
        self.feed_forward = nn.Linear(len(self.channels) * width, width)
        self.norm = nn.LayerNorm(width)

    def forward(self, h: torch.Tensor, real: torch.Tensor, links: torch.Tensor) -> torch.Tensor:
        """h: [pairs, pieces, width]. real: [pairs, pieces]. links: [pairs, 2, pieces, pieces]."""
        constrained = torch.cat([channel(h, real, links) for channel in self.channels.values()], -1)
        return self.alpha * h + (1 - self.alpha) * self.norm(
            F.gelu(self.feed_forward(self.dropout(constrained)))
        )


class ScanModel(nn.Module):
    """Unless it is tuned, it matches every pair of positions, as BERT-MRC does."""

    def __init__(
        self, encoder: nn.Module, tokenizer: Tokenizer, types: list[str], settings: dict, tuned: bool
    ):
        super().__init__()
        self.settings = settings
        self.tuned = tuned
        self.frames = [tokenizer.frame(settings["queries"][name]) for name in types]
        width = encoder.config.hidden_size

        self.encoder = encoder
        self.syntax = Syntax(width, settings) if CHANNELS[settings["variant"]] else None
        self.start = nn.Linear(width, 1)
        self.end = nn.Linear(width, 1)
        hidden = [nn.Linear(2 * width, 2 * width), nn.GELU(), nn.Dropout(settings["dropout"])]
        self.match = nn.Sequential(*(hidden if settings["match"] == "mlp" else []), nn.Linear(2 * width, 1))

    def hot_modules(self) -> list[nn.Module]:
        """What torch.compile can trace: the number of candidates depends on the data."""
        return [self.encoder, *([self.syntax] if self.syntax else [])]

    def items(self, sentences: list[Sentence]) -> list[tuple[Sentence, int]]:
        """What a batch is made of: each sentence with each type's query."""
        return [(sentence, kind) for sentence in sentences for kind in range(len(self.frames))]

    def collate(self, pairs: list[tuple[Sentence, int]], labelled: bool) -> dict:
        sentences = [sentence for sentence, _ in pairs]
        distinct = list({id(sentence): sentence for sentence in sentences}.values())
        numbers = {id(sentence): number for number, sentence in enumerate(distinct)}
        owner = np.array([numbers[id(sentence)] for sentence in sentences])

        batch = encoder_inputs(sentences, [self.frames[kind] for _, kind in pairs], self.encoder.config)
        batch["owner"] = owner
        batch["first"] = pad([each.first for each in distinct])[owner]
        batch["last"] = pad([each.last for each in distinct])[owner]
        batch["lengths"] = np.array([each.words for each in sentences])
        words = batch["first"].shape[1]
        batch["is_word"] = np.arange(words) < batch["lengths"][:, None]

        # A padded piece counts as part of word 0, so that no row of attention is empty.
        word_of = pad([np.repeat(np.arange(each.words), each.last - each.first + 1) for each in distinct])
        batch["word_of"] = word_of[owner]
        batch["real"] = np.arange(word_of.shape[1]) < np.array([len(each.ids) for each in sentences])[:, None]
        links = np.zeros((len(distinct), 2, words, words), bool)
        for own, each in zip(links, distinct, strict=True):
            own[:, : each.words, : each.words] = tree_links(
                each.heads, self.settings["adjacency"] == "ancestors"
            )
        batch["links"] = links[owner]

        if labelled:
            batch["gold"] = np.zeros((len(pairs), words, words), bool)
            for row, (sentence, asked) in enumerate(pairs):
                for i, j, kind in sentence.entities:
                    batch["gold"][row, i, j] |= kind == asked and j - i < self.settings["maxSpanWidth"]
        return batch

    def forward(self, batch: dict) -> dict:
        h = encode(self.encoder, batch)  # [pairs, pieces, width]
        rows = torch.arange(len(h), device=h.device)[:, None]
        first, last, word_of = batch["first"], batch["last"], batch["word_of"]
        if self.syntax:
            links = batch["links"].movedim(1, -1)[rows[..., None], word_of[..., None], word_of[:, None]]
            h = self.syntax(h, batch["real"], links.movedim(-1, 1))
        start = self.start(h)[..., 0].gather(1, first).float()  # [pairs, words]
        end = self.end(h)[..., 0].gather(1, last).float()

        starts, ends = (
            start.sigmoid() > self.settings["startThreshold"],
            end.sigmoid() > self.settings["endThreshold"],
        )
        candidates = starts[:, :, None] & ends[:, None]
        if "gold" in batch:
            candidates |= batch["gold"].any(2, keepdim=True) & batch["gold"].any(1, keepdim=True)
        candidates &= possible_spans(batch["lengths"], first.shape[1], self.settings["maxSpanWidth"])

        if self.tuned:
            row, i, j = candidates.nonzero(as_tuple=True)
            pieces = row[:, None] * h.shape[1] + torch.stack([first[row, i], last[row, j]], 1)
            scores = self.match(take(h.flatten(0, 1), pieces).flatten(1))[:, 0]
            match = start.new_zeros(candidates.shape).index_put((row, i, j), scores.float())
        else:
            every_pair = torch.cat(torch.broadcast_tensors(h[:, :, None], h[:, None]), -1)
            match = self.match(every_pair)[rows[..., None], first[..., None], last[:, None], 0].float()
        return {"start": start, "end": end, "match": match, "candidates": candidates}

    def loss(self, batch: dict, output: dict) -> torch.Tensor:
        """Equation 14, summed over sentences."""
        gold, owner = batch["gold"], batch["owner"]
        words = batch["is_word"]

        def term(logits: torch.Tensor, labels: torch.Tensor, counted: torch.Tensor) -> torch.Tensor:
            losses = F.binary_cross_entropy_with_logits(logits, labels.float(), reduction="none") * counted
            counts = torch.zeros_like(owner).index_add(0, owner, counted.flatten(1).sum(1))
            return (losses.flatten(1).sum(1) / counts[owner].clamp(min=1)).sum()

        return (
            term(output["start"], gold.any(2), words)
            + term(output["end"], gold.any(1), words)
            + self.settings["eta"] * term(output["match"], gold, output["candidates"])
        )

    def accepted(self, batch: dict, output: dict) -> torch.Tensor:
        """[pairs, words, words]: the product of each entity's three probabilities, and 0 elsewhere."""
        start, end, match = (output[name].sigmoid() for name in ("start", "end", "match"))
        matched = output["candidates"] & (match > self.settings["matchThreshold"])
        return start[:, :, None] * end[:, None] * match * matched

    def decode(self, pairs: list[tuple[Sentence, int]], accepted: np.ndarray) -> list[list[Entity]]:
        found = {id(sentence): [] for sentence, _ in pairs}
        where = accepted.nonzero()
        for (row, i, j), score in zip(np.transpose(where).tolist(), accepted[where].tolist(), strict=True):
            sentence, kind = pairs[row]
            found[id(sentence)].append(Entity(i, j, kind, score))
        flat = self.settings["decoding"] == "flat"
        return [drop_conflicts(entities, flat) if flat else entities for entities in found.values()]

    def logits(self, batch: dict, output: dict) -> dict[str, torch.Tensor]:
        """Unless the model is tuned, these include the match of every span, candidate or not."""
        spans = possible_spans(batch["lengths"], output["start"].shape[1], self.settings["maxSpanWidth"])
        boundaries = {name: output[name][batch["is_word"]] for name in ("start", "end")}
        return boundaries if self.tuned else {**boundaries, "match": output["match"][spans]}

    def calibrate(self, batch: dict, output: dict) -> None:
        """Moves the biases until there are as many candidate pairs as the gold has entities."""
        start, end = (output[name].masked_fill(~batch["is_word"], -torch.inf) for name in ("start", "end"))
        spans = possible_spans(batch["lengths"], start.shape[1], self.settings["maxSpanWidth"])
        for least_start, least_end in zip(
            *(x.flatten().sort().values.flip(0) for x in (start, end)), strict=True
        ):
            if (spans & (start > least_start)[:, :, None] & (end > least_end)[:, None]).sum() >= batch[
                "gold"
            ].sum():
                break
        self.start.bias -= least_start
        self.end.bias -= least_end
