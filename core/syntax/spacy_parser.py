"""Parses given tokens with the spaCy pipeline that the argument names.

Each line in is a JSON list of sentences, each a list of tokens. Each line out lists, for each sentence,
the tokens that begin a word, and each word's head.
"""

import json
import re
import signal
import sys
from itertools import accumulate, pairwise

import spacy
from spacy.language import Language
from spacy.tokens import Doc

UNUSED = ["ner", "lemmatizer", "attribute_ruler", "tagger", "morphologizer", "senter"]
UNSPACED_LANGUAGES = {"zh", "ja"}
TWO_CHARACTERS = re.compile("[\u3040-\u30ff\u3400-\u9fff]{2}")


def word_starts(nlp: Language, tokens: list[str]) -> list[int]:
    """Characters are joined into the words that the pipeline knows. No token is ever cut."""
    if nlp.lang not in UNSPACED_LANGUAGES or any(map(TWO_CHARACTERS.search, tokens)):
        return list(range(len(tokens)))
    cuts = {0} | {word.idx for word in nlp.make_doc("".join(tokens))}
    offsets = accumulate(map(len, tokens[:-1]), initial=0)
    return [index for index, offset in enumerate(offsets) if offset in cuts]


def one_sentence(nlp: Language, tokens: list[str], starts: list[int]) -> Doc:
    words = ["".join(tokens[start:end]) for start, end in pairwise([*starts, len(tokens)])]
    return Doc(nlp.vocab, words=words, sent_starts=[index == 0 for index in range(len(words))])


def parse(nlp: Language, sentences: list[list[str]]) -> list[dict[str, list[int]]]:
    starts = [word_starts(nlp, tokens) for tokens in sentences]
    docs = nlp.pipe(one_sentence(nlp, *sentence) for sentence in zip(sentences, starts, strict=True))
    return [
        {"starts": each, "heads": [-1 if word.head == word else word.head.i for word in doc]}
        for each, doc in zip(starts, docs, strict=True)
    ]


def main() -> None:
    # Ctrl-C reaches this process too, but it is for the one that started it to act on.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    answers, sys.stdout = sys.stdout, sys.stderr
    nlp = spacy.load(sys.argv[1], exclude=UNUSED)
    if "parser" not in nlp.pipe_names:
        sys.exit(f"{sys.argv[1]} has no dependency parser.")
    for line in sys.stdin.buffer:
        print(json.dumps(parse(nlp, json.loads(line))), file=answers, flush=True)


if __name__ == "__main__":
    main()
