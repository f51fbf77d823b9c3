"""Keeping a design from changing the order of a page that is read from top to bottom."""

import re

from anypage.design.paging import pages_of
from anypage.design.portions import Portion
from anypage.design.rendering import Plan, written

_PRINTED = re.compile(r'data-text="([^".]+)\.')


def in_reading_order(plan: Plan) -> Plan:
    """The plan, with every block pinned in its place that the design would print out of turn."""
    job = plan.job
    is_translated = job.has_place("translation") and "translation" not in plan.template.places
    if not (job.form.ordered or is_translated) or plan.template.pages in ("deck", "sides"):
        return plan
    blocks = pages_of(job.blocks)[0]
    # A block with another place asks to be set apart; contacts around a letter are its letterhead.
    is_letter = job.category.form == "letter"
    apart = [
        block for block in (*blocks[:1], *blocks[-1:]) if is_letter and block.role == "contacts"
    ]
    turns = {
        item.id: (turn, block.id)
        for turn, block in enumerate(blocks)
        if block.place in ("body", "translation") and block not in apart
        for item in block.items
        if not item.hook
    }
    while True:
        markup, claims, _ = written(plan, Portion(blocks))
        met = list(dict.fromkeys(turns[id_] for id_ in _PRINTED.findall(markup) if id_ in turns))
        swapped = {
            id_ for n, a in enumerate(met) for b in met[n + 1 :] if a > b for _, id_ in (a, b)
        }
        if not (moved := swapped & claims.moved - plan.pinned):
            return plan
        plan = plan._replace(pinned=plan.pinned | moved)
