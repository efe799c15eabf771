from typing import NamedTuple


class Entity(NamedTuple):
    first: int
    last: int
    type: int
    score: float


def drop_conflicts(entities: list[Entity], flat: bool, multi_label: bool = False) -> list[Entity]:
    """By falling score, drops an entity that crosses an accepted one or, in a flat corpus, overlaps one."""

    def conflict(a: Entity, b: Entity) -> bool:
        if multi_label and a[:2] == b[:2]:
            return False
        if flat:
            return a.first <= b.last and b.first <= a.last
        return a.first < b.first <= a.last < b.last or b.first < a.first <= b.last < a.last

    kept = []
    for entity in sorted(entities, key=lambda each: -each.score):
        if not any(conflict(entity, other) for other in kept):
            kept.append(entity)
    return kept
