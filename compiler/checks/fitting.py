"""Holds findings to the application: a fix must fit it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from ..model.application import Application
from ..model.needs import needed_slot, spell_table
from ..model.place import Place
from ..model.target import SPIRV
from ..pipeline import Pipeline
from .application import User
from .finding import Finding, Remedy
from .remedies import Remedies
from .rules.vulkan_layout import describe_binding
from .sliding import destinations
from .ties import Key, key_of


def fitted(pipeline: Pipeline, remedies: Remedies, finding: Finding) -> Finding:
    """A move to a place that the application lacks needs a change there too, so it is advice."""
    needs = list(dict.fromkeys(_needs(pipeline, remedies, finding)))
    if not needs:
        return finding
    text = "\n".join([finding.remedy.text, *needs])
    remedy = finding.remedy._replace(text=text, changes=(), needs_application=True)
    return replace(finding, remedy=remedy)


def _needs(pipeline: Pipeline, remedies: Remedies, finding: Finding) -> Iterator[str]:
    offers, moves = remedies.offers, destinations(pipeline, finding.remedy)
    moves |= _lowered(remedies, finding.remedy)
    arrivals: dict[Place, list[tuple[Application, User]]] = defaultdict(list)
    lacking: dict[Place, None] = {}
    for key, place in moves.items():
        member = pipeline.member(*key)
        arrivals[place] += offers.users(member)
        if place != member.resource.place and not offers.holds(member, place):
            lacking[place] = None
        for counter in remedies.ties.counters(member):
            follows = key_of(counter) not in moves and counter.resource.set != place.set
            if follows and offers.users(counter):
                label = counter.resource.label
                yield f"give {label} its new binding in set {place.set} of the layout"
    for place in lacking:
        application, users = arrivals[place][0][0], [user for _, user in arrivals[place]]
        if application.target != SPIRV:
            table = spell_table([place], {user.shader_type for user in users})
            yield f"add {table} to the root signature"
            continue
        slot = needed_slot(place, [(user.member.resource, user.shader_type) for user in users])
        if application.covering(place):
            yield f"put {describe_binding(slot)} in place of {place} in the layout"
        else:
            yield f"add {describe_binding(slot)} to set {place.set} of the layout"


def _lowered(remedies: Remedies, remedy: Remedy) -> dict[Key, Place]:
    """The arrays of a heap that a fix lets slide down."""
    if remedy.lowers is None:
        return {}
    heap, place = remedy.lowers
    arrays = (own for own in remedies.ties.everyone if own.resource.heap == heap)
    return {key_of(own): place for own in arrays}
