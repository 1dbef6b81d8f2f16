import random
import textwrap
from itertools import zip_longest

import pypdfium2
import pytest

from aime_appliance.errors import NotFound
from aime_appliance.sources.pdf import child, layout, triage
from aime_appliance.sources.pdf.citation import page_image
from aime_appliance.sources.pdf.requests import Open, ReadPages
from tests.documents.press import (
    GERMAN,
    HARBOUR,
    LIBRARY,
    ORCHARD,
    RUSSIAN,
    by_hand,
    by_poppler,
    marked_box,
    stream,
)


def texts(source):
    """Of the first page, read in this process."""
    page = pypdfium2.PdfDocument(source if hasattr(source, "exists") else bytes(source.output()))[0]
    return [paragraph.text for paragraph in triage.read(page, 1, "").paragraphs]


def test_paragraphs_are_passages_that_poppler_finds_on_their_page(press, pdf, read):
    reading = read(press.sheet(HARBOUR, GERMAN).sheet(RUSSIAN).save(pdf))
    assert [(p.page, p.text) for p in reading.passages] == [(1, HARBOUR), (1, GERMAN), (2, RUSSIAN)]
    assert all(passage.text in by_poppler(pdf, passage.page) for passage in reading.passages)
    assert not reading.gaps


@pytest.mark.parametrize("columns", [[HARBOUR, ORCHARD], [HARBOUR, ORCHARD, LIBRARY]])
def test_columns_that_were_written_across_are_read_downwards(press, columns):
    title = "News from the harbour, the valley and the town, gathered for the council's autumn session"
    press.add_page()
    press.put([title], 40, 100)
    for number, lines in enumerate(zip_longest(*(textwrap.wrap(text, 29) for text in columns))):
        for column, line in enumerate(lines):
            press.put([line or ""], 40 + 180 * column, 150 + 13 * number)
    press.put([title], 40, 400)
    assert texts(press) == [title, *columns, title]


def test_a_box_of_figures_stays_out_of_the_text_beside_it(press):
    press.add_page()
    press.put(f"{HARBOUR} {ORCHARD}", 70, 150, 45)
    for number, (label, value) in enumerate([("Depth", "14 m"), ("Berths", "six"), ("Opened", "1921")]):
        press.put([label], 380, 168 + 26 * number)
        press.put([value], 480, 168 + 26 * number)
    assert texts(press) == [f"{HARBOUR} {ORCHARD}", "Depth\t14 m", "Berths\tsix", "Opened\t1921"]


def test_a_table_that_was_written_by_columns_is_read_by_rows(press):
    rows = [("Item", "Year", "Cost"), ("Dredging", "2027", "1,250"), ("Cranes", "2028", "980")]
    press.add_page()
    for column, cells in enumerate(zip(*rows, strict=True)):
        for number, cell in enumerate(cells):
            press.put([cell], 70 + 120 * column, 150 + 18 * number)
    press.row(204, ["Lights for the", "outer pier"], "2029", "75")
    assert texts(press) == [*map("\t".join, rows), "Lights for the outer pier\t2029\t75"]


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_turned_text_and_turned_pages_are_read_upright(press, pdf, degrees):
    press.add_page()
    with press.rotation(degrees, 297, 421):
        press.put(ORCHARD, 100, press.put(HARBOUR, 100, 300, 60) + 14, 60)
    assert texts(press) == [HARBOUR, ORCHARD]
    document = pypdfium2.PdfDocument(bytes(press.output()))
    document[0].set_rotation(degrees)
    document.save(pdf)
    assert texts(pdf) == [HARBOUR, ORCHARD]


@pytest.mark.parametrize(
    ("lines", "text"),
    [
        (["The ﬁnal oﬀer was diﬃcult to re-", "ﬂect on."], "The final offer was difficult to reflect on."),
        (["Совет решил постро-", "ить новую школу."], "Совет решил построить новую школу."),
        (["Der Bericht nennt Ein-", "und Ausgaben."], "Der Bericht nennt Ein- und Ausgaben."),
        (["It takes about 10-", "12 weeks."], "It takes about 10-12 weeks."),
        (["Sie schreibt eine E-", "Mail an alle."], "Sie schreibt eine E-Mail an alle."),
        (["A long-term plan has long-", "term costs."], "A long-term plan has long-term costs."),
    ],
)
def test_ligatures_and_hyphenation(press, lines, text):
    assert texts(press.sheet(lines)) == [text]


def test_list_items_are_passages_without_their_bullets(press):
    assert texts(press.sheet(["• buy two new cranes", "• sell the old tug"])) == [
        "buy two new cranes",
        "sell the old tug",
    ]


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (b"(The team) Tj 50.7 0 Td ( ) Tj 1.2 0 Td (needs it) Tj", "The team needs it"),  # as Word writes it
        (b"(It costs 500) Tj /F 7 Tf 5 Ts (12) Tj", "It costs 500 12"),  # a footnote's mark
        (b"[(F) (\\310) 444 (arber)] TJ", "Färber"),  # as TeX writes it
        (b"2 Tc (REPORT 2026) Tj", "REPORT 2026"),
        (b"(On the page) Tj 900 0 Td (and off it) Tj", "On the page"),
    ],
)
def test_what_typesetters_do(pdf, content, text):
    assert texts(by_hand(pdf, b"BT /F 12 Tf 70 700 Td %b ET" % content)) == [text]


def test_the_entries_of_a_form_are_read(pdf, read):
    field = b"<</Subtype/Widget/FT/Tx/T(sum)/V(950 euros)/F 4/Rect[200 696 300 712]/AP<</N 7 0 R>>>>"
    shown = stream(
        b"BT /F 12 Tf 2 4 Td (950 euros) Tj ET",
        b"/Subtype/Form/BBox[0 0 100 16]/Resources<</Font<</F 5 0 R>>>>",
    )
    label = b"BT /F 12 Tf 70 700 Td (Monthly rent) Tj ET"
    by_hand(pdf, label, catalogue=b"/AcroForm<</Fields[6 0 R]>>", more=[field, shown])
    assert read(pdf).texts == ["Monthly rent\t950 euros"]


def test_pages_printed_as_126_to_129_with_a_blank_one(press, pdf, read):
    for number, text in enumerate([HARBOUR, None, ORCHARD, LIBRARY], 126):
        press.sheet(*[text] * bool(text))
        if text:
            press.put(["Yearbook of the Town"], 70, 50)
            press.put([str(number)], 290, 800)
    reading = read(press.save(pdf))
    assert [(p.page, p.printed_page, p.text) for p in reading.passages] == [
        (1, "126", "Yearbook of the Town"),
        (1, "126", HARBOUR),
        (3, "128", ORCHARD),
        (4, "129", LIBRARY),
    ]
    assert (reading.pages.blank, reading.gaps) == ([2], [])
    quote = "late frost destroyed many blossoms"
    _, top, _, bottom = marked_box(page_image(reading.item, 3, quote))
    assert 135 / 842 < top < bottom < 182 / 842
    assert not marked_box(page_image(reading.item, 1, quote))
    with pytest.raises(NotFound, match="no page 5"):
        page_image(reading.item, 5)


def test_the_files_own_page_labels_count(press, pdf, read):
    press.sheet(HARBOUR).set_page_label(label_style="r", label_start=4)
    assert read(press.save(pdf)).passages[0].printed_page == "iv"


def test_what_only_looks_like_a_running_head_is_kept(press, pdf, read):
    for number in range(3):
        press.sheet(HARBOUR).put([f"Invoice {1001 + number}"], 70, 50)
        press.row(790, "Total", f"{200 + number}.00")
    reading = read(press.save(pdf))
    assert reading.texts[6:] == ["Invoice 1003", HARBOUR, "Total\t202.00"]
    assert not any(passage.printed_page for passage in reading.passages)


def test_no_layout_loses_or_repeats_a_run():
    chance = random.Random(7)
    for _ in range(300):
        runs = []
        for number in range(chance.randrange(80)):
            left, top = chance.choice([50, 60, 230, 410, chance.uniform(0, 500)]), chance.randrange(60) * 12.0
            text = chance.choice(
                ["7", "•", "Total", "goes on with the sentence above", "A Heading Of Some Length Here"]
            )
            runs.append(
                layout.Run(
                    text, left, top, left + 5 * len(text), top + chance.choice([0, 10, 11, 30]), number
                )
            )
        assert sorted(run.index for block in layout.blocks(runs) for run in block.runs) == list(
            range(len(runs))
        )


def test_a_long_file_is_read_through_a_window_with_the_same_result(press, pdf, monkeypatch):
    for number in range(7):
        press.sheet(f"This is sheet {number}.")
        if not number:
            press.set_page_label(label_style="r")
    request = Open(bytes(press.save(pdf)), None)
    whole = child.Reader(request)(ReadPages(1, 7))
    monkeypatch.setattr(child, "PAGES_AN_OPENING", 2)
    reader = child.Reader(request)
    assert reader(ReadPages(1, 7)) == whole
    assert (whole[6].label, whole[6].paragraphs[0].text) == ("vii", "This is sheet 6.")
    with pytest.raises(pypdfium2.PdfiumError):
        reader._document[0]
    assert reader(ReadPages(1, 1)) == whole[:1]


def test_a_table_with_leaders_keeps_each_sum_in_its_cell(press):
    press.add_page()
    for y, name, hours, total in (
        (150, "Wiring change ...............", 79, "$6,715"),
        (176, "Sensor test ....................", 40, "$3,400"),
    ):
        press.put([name], 70, y)
        press.put([f"{hours} work-hours at $85 =", total], 208, y)
        press.put(["No parts are needed"], 344, y)
    assert [text.split("\t")[1] for text in texts(press)] == [
        "79 work-hours at $85 = $6,715",
        "40 work-hours at $85 = $3,400",
    ]
