from anypage.core.content import Content
from anypage.core.document import Asset, Brand
from anypage.core.reading import Reading
from anypage.core.requests import Look
from anypage.pipeline.telling import unexplained, with_notes

PICTURE = Asset.of(b"", "image/png")


def test_only_a_picture_that_is_lacking_is_asked_for():
    def notes(names, look):
        pictures, asked = dict.fromkeys(names, PICTURE), ("our logo", "the lake photo")
        return with_notes(Reading(Content(), pictures, pictures_asked=asked), look).notes

    branded = Look(brand=Brand(logo=PICTURE))
    assert notes(["lake.jpg"], branded) == ()
    only_photo = ('For "the lake photo", give a picture with --image.',)
    assert notes([], branded) == notes(["logo.png"], Look()) == only_photo
    assert "our logo" in notes([], Look())[0]


def test_a_lost_fact_comes_first_and_is_named():
    clauses = ("thanks", "stress the £50", "members save £5", "it is 8.99 now")
    told = with_notes(Reading(Content(title="Tickets £50"), left_out=clauses), Look())
    assert told.left_out == (*clauses[2:], *clauses[:2])
    assert "price (£5)" in told.notes[0] and "price (8.99)" in told.notes[1]
    assert unexplained(told.left_out, told.notes) == list(clauses[:2])
