"""From words to the padded inputs of a `transformers` encoder."""

import math
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np
import torch
from transformers import AutoTokenizer


@dataclass
class Sentence:
    ids: np.ndarray  # [pieces]
    first: np.ndarray  # [words]: each word's first piece
    last: np.ndarray
    entities: list[tuple[int, int, int]]  # first word, last word, type
    heads: list[int] | None

    @property
    def words(self) -> int:
        return len(self.first)


@dataclass
class Frame:
    """The markers, and the query if there is one, around a sentence."""

    before: list[int]
    after: list[int]
    segment: int


class Tokenizer:
    def __init__(self, folder: str):
        self.tokenizer = AutoTokenizer.from_pretrained(folder, add_prefix_space=True)

    def split(self, sentences: list[list[str]]) -> list[list[list[int]]]:
        """The pieces of each word of each sentence. A word without any gets the unknown piece."""
        backend = self.tokenizer.backend_tokenizer
        backend.no_truncation()
        backend.no_padding()
        result = []
        for words, encoding in zip(
            sentences,
            backend.encode_batch(sentences, is_pretokenized=True, add_special_tokens=False),
            strict=True,
        ):
            pieces = [[] for _ in words]
            for piece, word in zip(encoding.ids, encoding.word_ids, strict=True):
                pieces[word].append(piece)
            result.append([word or [self.tokenizer.unk_token_id] for word in pieces])
        return result

    def encode(self, records: list[dict], types: list[str]) -> list[Sentence]:
        """Reads Spanlab's native records."""
        sentences = []
        for record, pieces in zip(records, self.split([record["tokens"] for record in records]), strict=True):
            counts = np.fromiter(map(len, pieces), np.int64)
            ends = counts.cumsum()
            entities = [
                (each["start"], each["end"] - 1, types.index(each["type"])) for each in record["entities"]
            ]
            ids = np.fromiter(chain.from_iterable(pieces), np.int64)
            sentences.append(Sentence(ids, ends - counts, ends - 1, entities, record.get("heads")))
        return sentences

    def frame(self, query: str | None = None) -> Frame:
        encoding = self.tokenizer(*([query] if query else []), "a", return_token_type_ids=True)
        inside = [at for at, part in enumerate(encoding.sequence_ids()) if part == bool(query)]
        ids = encoding["input_ids"]
        return Frame(ids[: inside[0]], ids[inside[-1] + 1 :], encoding["token_type_ids"][inside[0]])


def pad(rows: list[np.ndarray], value: int = 0) -> np.ndarray:
    padded = np.full((len(rows), max(map(len, rows))), value, np.int64)
    for row, values in zip(padded, rows, strict=True):
        row[: len(values)] = values
    return padded


def windows(length: int, room: int) -> list[tuple[int, int]]:
    """Where each window starts, and the first piece that it speaks for.

    These are the fewest evenly spaced windows that overlap by a quarter. They part in the overlap's middle.
    """
    if length <= room:
        return [(0, 0)]
    gaps = math.ceil((length - room) / (3 * room // 4))
    starts = [gap * (length - room) // gaps for gap in range(gaps + 1)]
    return [(0, 0)] + [(start, (earlier + room + start) // 2) for earlier, start in pairwise(starts)]


def encoder_inputs(sentences: list[Sentence], frames: list[Frame], config) -> dict[str, np.ndarray]:
    limit = config.max_position_embeddings - (2 if "roberta" in config.model_type else 0)
    framing = [len(frame.before) + len(frame.after) for frame in frames]
    length = min(limit, max(len(each.ids) + extra for each, extra in zip(sentences, framing, strict=True)))
    rows, offsets = [], []
    # [sentences, pieces]: where each piece of each sentence is in the encoder's flattened output
    piece_at = np.zeros((len(sentences), max(len(each.ids) for each in sentences)), np.int64)
    for sentence, frame, extra, places in zip(sentences, frames, framing, piece_at, strict=True):
        pieces, room = len(sentence.ids), limit - extra
        for start, first in windows(pieces, room):
            places[first:pieces] = len(rows) * length + len(frame.before) + np.arange(first, pieces) - start
            rows.append(np.concatenate([frame.before, sentence.ids[start : start + room], frame.after]))
            offsets.append([len(frame.before)])

    mask = np.arange(length) < np.array([[len(row)] for row in rows])
    return {
        "input_ids": pad(rows, config.pad_token_id),
        # In four dimensions, since `transformers` waits for the card to inspect a mask of two.
        "attention_mask": mask[:, None, None],
        "token_type_ids": (mask & (np.arange(length) >= np.array(offsets))) * frames[0].segment,
        "piece_at": piece_at,
    }


def take(x: torch.Tensor, index: torch.Tensor) -> torch.Tensor:
    """x[index], with a faster gradient."""
    return x.index_select(0, index.flatten()).unflatten(0, index.shape)


def encode(encoder: torch.nn.Module, batch: dict, layers: int = 1) -> torch.Tensor:
    """[sentences, pieces, width]: the mean of the last layers, at the sentence's own pieces."""
    names = ["input_ids", "attention_mask"]
    if hasattr(encoder.config, "type_vocab_size"):
        names.append("token_type_ids")
    output = encoder(**{name: batch[name] for name in names}, output_hidden_states=layers > 1)
    hidden = output.last_hidden_state
    if layers > 1:
        hidden = torch.stack(output.hidden_states[1:][-layers:]).mean(0)
    return take(hidden.flatten(0, 1), batch["piece_at"])


def possible_spans(lengths: torch.Tensor, words: int, max_width: int) -> torch.Tensor:
    """[sentences, words, words]: whether the span from word i to word j exists."""
    position = torch.arange(words, device=lengths.device)
    distance = position - position[:, None]
    return (distance >= 0) & (distance < max_width) & (position < lengths[:, None, None])
