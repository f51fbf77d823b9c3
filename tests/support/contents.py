"""Random Content with realistic words, for seeded property tests."""

import random
from typing import get_args

from msgspec.structs import replace

from anypage.core.addresses import identified, map_parts
from anypage.core.content import (
    Block,
    Content,
    Device,
    Figure,
    Item,
    Kind,
    Mood,
    Place,
    Role,
    Run,
    Shape,
    Subject,
    Wishes,
)
from anypage.core.runs import normal

ROLES = get_args(Role)
WORDS = """
autumn baking bicycle bread bring children choir community concert cycling daily dinner evening
every family festival fresh friends garden gentle guided hall harbour harvest homemade journey
kitchen lantern lemon library local market meadow morning music neighbours orchard outdoor
painting pottery quiet repair river roasted rosemary seasonal session shared studio summer supper
together tomato village volunteers walk welcome winter with workshop and for the our
""".split()
NAMES = ["Ana Ruiz", "Tomasz Wójcik", "Priya Nair", "Joe Bell", "Mei Tanaka", "Olu Adeyemi"]
DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday"]
FACTS = [
    ("Date", "Saturday 12 June", "date"),
    ("Time", "7:30 pm", "time"),
    ("Venue", "The Old Mill, 4 River Lane", "place"),
    ("Entry", "$12", "price"),
]
CONTACTS = [
    ("Call", "555-010-0142", "phone"),
    ("", "hello@example.org", "email"),
    ("", "example.org/tickets", "link"),
    ("Follow", "@oldmill", "handle"),
]
#: What Markdown, HTML, CSS, templates or a careless parser would take for syntax.
HOSTILE = [
    *"*_`~|\\[](){}<>#&!\"'%:=+-.$^",
    *[
        "**",
        "__",
        "~~",
        "```",
        "---",
        "1.",
        "2)",
        "- ",
        "> ",
        "# ",
        "[x] ",
        "[a]: b",
        "[^1]",
        ":::",
    ],
    *["<b>", "</p>", "<br>", "<!--", "-->", "&amp;", "&#10;", "<script>", "</style>", "![a](b)"],
    *["{{name}}", "{% if %}", "{.title}", "{kind=date}", "\\|", "http://a.example/?x=1&copy=2"],
    *[" ", "  ", "    ", "\n", "\n\n", "\t", "\u00a0", "\u200b", "é", "ß", "日本語", "שלום", "🙂"],
]
#: Characters that HTML cannot hold, though JSON and the Markdown form can.
CONTROLS = ["\r", "\r\n", "\x00", "\x0b", "\x0c", "\x1f", "\x7f", "\x85", "\u2028", "\ufeff"]


def random_content(seed, *, roles=None, blocks=None, hostile=False, images=(), emphasis=True):
    """An identified content whose blocks use each role as `Role` describes it.

    `roles` gives one block of each, in order; otherwise `blocks` (1 to 5) are drawn. `hostile`
    mixes syntax and odd spacing into the words. `images` are the keys of the pictures to name;
    with none, no block is a picture.
    """
    maker = _Maker(seed, HOSTILE if hostile else [], images, emphasis)
    drawn = [role for role in ROLES if images or role != "picture"]
    roles = roles or maker.rng.choices(drawn, k=blocks or maker.rng.randint(1, 5))
    return maker.content([maker.block(role) for role in roles])


def arbitrary_content(seed):
    """A valid content that no reader would write: any field in any role, with any character."""
    maker = _Maker(seed, HOSTILE + CONTROLS, ("a.png", "my photo (1).jpg", 'x"|}\\.png'), True)
    rng, maybe = maker.rng, maker.maybe

    def cells():
        return tuple(maybe(0.8, maker.text(1, 2)) for _ in range(rng.randint(1, 3)))

    def item(depth, rate):
        fields = ("label", "title", "text", "value", "was", "note")
        return Item(
            **{field: maybe(rate, maker.text(1, 3)) for field in fields},
            **{flag: rng.random() < rate / 3 for flag in ("featured", "hook", "done", "derived")},
            cells=maybe(rate / 2, cells(), ()),
            items=maybe(rate if depth else 0, depth and (item(depth - 1, rate),), ()),
            kind=maybe(rate, rng.choice(get_args(Kind))),
            image=maybe(rate / 2, rng.choice(maker.images)),
            alt=maybe(rate / 2, maker.words(1, 3)),
            encodes=maybe(rate / 3, maker.words(1, 2)),
        )

    def block():
        usual, rate = maker.block(rng.choice(ROLES)), rng.choice([0.05, 0.2, 0.5])
        return replace(
            usual,
            level=rng.randint(1, 6),
            items=maybe(0.5, tuple(item(2, rate) for _ in range(rng.randint(0, 3))), usual.items),
            header=maybe(rate, cells(), usual.header),
            totals=maybe(rate, (item(1, rate),), usual.totals),
            columns=maybe(rate, tuple(rng.choices(get_args(Kind), k=2)), ()),
            shape=maybe(rate, rng.choice(get_args(Shape))),
            place=maybe(rate, rng.choice(get_args(Place)), "body"),
            new_page=rng.random() < rate,
            notes=maybe(rate, maker.words(1, 6)),
        )

    wishes = Wishes(
        styles=maybe(0.3, ("modern", "rustic"), ()),
        mood=rng.choice(get_args(Mood)),
        colors=maybe(0.3, ("#1a7f5a", "#ffffff"), ()),
        size=rng.choice(["", "a4", "16:9", "1080x1080"]),
        pages=rng.randint(0, 2),
        subject=rng.choice(get_args(Subject)),
        devices=maybe(0.3, (rng.choice(get_args(Device)),), ()),
    )
    content = maker.content([block() for _ in range(rng.randint(0, 4))])
    return replace(
        content,
        category=rng.choice(["", "resume", "presentation"]),
        lang=rng.choice(["en", "no", "pt-BR"]),
        wishes=wishes,
        title=maybe(0.8, content.title),
        notes=maybe(0.3, maker.words(1, 6)),
    )


def without_ids(content):
    """The content with every id empty, for comparing."""
    return map_parts(content, lambda part: replace(part, id=""))


class _Maker:
    def __init__(self, seed, awkward, images, emphasis):
        self.rng = random.Random(seed)
        self.awkward, self.images, self.emphasis = awkward, list(images), emphasis

    def maybe(self, chance, value, otherwise=""):
        return value if self.rng.random() < chance else otherwise

    def words(self, least, most):
        rng = self.rng
        words = " ".join(rng.choices(WORDS, k=rng.randint(least, most))).capitalize()
        for _ in range(rng.randint(0, 4) if self.awkward else 0):
            at = rng.choice([0, len(words), rng.randint(0, len(words))])
            words = words[:at] + rng.choice(self.awkward) + words[at:]
        return words

    def text(self, least, most, end=""):
        rng, words = self.rng, self.words(least, most) + end
        if not self.emphasis or rng.random() > 0.2:
            return words
        style = {rng.choice(["bold", "italic", "strike", "code"]): True for _ in range(2)}
        link = "https://example.org/" + (self.words(1, 1) if self.awkward else "more")
        style = self.maybe(0.25, {"link": link}, style)
        if self.awkward:
            start, stop = sorted(rng.choices(range(len(words) + 1), k=2))
        else:
            start, stop = words.rfind(" ") + 1, len(words) - len(end)
        return normal([Run(words[:start]), Run(words[start:stop], **style), Run(words[stop:])])

    def content(self, blocks):
        maybe, rng = self.maybe, self.rng
        figures = [
            Figure(image, "", self.words(2, 4), maybe(0.3, self.text(2, 6)), kind)
            for image, kind in zip(self.images, ("photo", "logo", "auto"), strict=False)
            if rng.random() < 0.3
        ]
        content = Content(
            brand=maybe(0.3, self.text(1, 3)),
            kicker=maybe(0.3, self.text(1, 4)),
            lead_in=maybe(0.1, self.text(2, 4)),
            title=self.text(1, 5),
            subtitle=maybe(0.6, self.text(3, 10)),
            blocks=tuple(blocks),
            figures=tuple(figures),
        )
        return identified(content)

    def block(self, role):
        rng = self.rng
        is_single = role in ("offer", "qr", "quote", "picture", "code", "note")
        count = 1 if is_single else rng.randint(2, 3 if role in ("paragraph", "plans") else 4)
        block = Block(role, heading=self.maybe(0.2 if is_single else 0.7, self.text(1, 3)))
        extras = {
            "table": {
                "header": ("Item", "Qty", "Amount"),
                "columns": ("", "quantity", "amount"),
                "totals": self.maybe(
                    0.5, (Item(label="Total", value=self.price(), kind="total"),), ()
                ),
            },
            "week": {"header": ("", *DAYS)},
            "chart": {"shape": rng.choice(["bar", "line", "donut"])},
            "calendar": {"month": "2027-05"},
        }
        items = tuple(self.item(role, number) for number in range(count))
        return replace(block, items=items, **extras.get(role, {}))

    def price(self):
        return f"${self.rng.randint(3, 60)}.{self.rng.choice(['00', '50', '95'])}"

    def points(self, least, most):
        return tuple(Item(text=self.text(2, 8)) for _ in range(self.rng.randint(least, most)))

    def item(self, role, n):
        rng, text, maybe = self.rng, self.text, self.maybe
        name, about, year = text(1, 3), maybe(0.6, text(4, 12)), 2012 + 3 * n
        match role:
            case "paragraph":
                return Item(text=text(12, 40, "."))
            case "list":
                return Item(text=text(2, 9), items=maybe(0.2, self.points(1, 2), ()))
            case "checklist":
                return Item(text=text(2, 7), done=rng.random() < 0.3)
            case "priced":
                extras = {"was": maybe(0.1, "$75.00"), "note": maybe(0.2, "vegan")}
                return Item(title=name, text=about, value=self.price(), kind="price", **extras)
            case "plans":
                return Item(
                    title=name, value=self.price(), items=self.points(2, 4), featured=n == 1
                )
            case "facts" | "contacts":
                label, value, kind = (FACTS if role == "facts" else CONTACTS)[n]
                return Item(label=label, value=value, kind=kind)
            case "figures" | "chart":
                return Item(label=name, value=f"{rng.randint(5, 95)}%")
            case "steps":
                return Item(title=maybe(0.5, name), text=text(4, 14, "."))
            case "questions":
                return Item(text=text(4, 10, "?"))
            case "timeline":
                return Item(label=str(year), title=name, text=about)
            case "schedule":
                return Item(label=f"{9 + n}:30", title=name, text=about, note=maybe(0.3, "Hall A"))
            case "calendar":
                return Item(label=str(3 + 7 * n), title=name)
            case "entries":
                dates = f"{year} – {year + 3}"
                return Item(title=name, value=dates, text=text(2, 4), items=self.points(0, 3))
            case "cards":
                return Item(title=name, text=text(5, 16, "."))
            case "tree":
                staff = tuple(Item(title=who, text=text(1, 2)) for who in rng.sample(NAMES, 2))
                return Item(title=NAMES[n], text=name, items=maybe(0.6, staff, ()))
            case "table":
                return Item(cells=(text(1, 4), str(rng.randint(1, 9)), self.price()))
            case "week":
                return Item(cells=(f"{9 + n}:00", *(maybe(0.7, text(1, 2)) for _ in DAYS)))
            case "quote":
                return Item(text=text(6, 20, "."), label=maybe(0.8, rng.choice(NAMES)))
            case "signatures":
                return Item(title=NAMES[n], text=name)
            case "fields":
                return Item(label=name)
            case "offer":
                return Item(title=text(2, 4), value=maybe(0.6, "20% off"), text=about)
            case "qr":
                return Item(label=name, encodes="https://example.org/tickets")
            case "picture":
                return Item(image=rng.choice(self.images), alt=self.words(2, 4), text=about)
            case "code":
                return Item(text=f"for day in week:\n    print({self.words(1, 2)!r})")
        return Item(text=text(1, 2) if role == "tags" else text(6, 16, "."))
