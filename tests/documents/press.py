"""PDFs made for the tests."""

import io
import subprocess
import textwrap

import pypdfium2
from fpdf import FPDF
from PIL import Image, ImageChops

FONT = "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf"
HARBOUR = (
    "The harbour authority will deepen the northern channel before the winter storms arrive, "
    "so that larger ships can reach the new terminal at any tide. The work costs 4.2 million euros "
    "and is not covered by the present budget."
)
ORCHARD = (
    "Growers in the valley report a smaller apple harvest this year because late frost destroyed "
    "many blossoms in the lower orchards. Prices at the weekly market have risen by 18 percent "
    "since the beginning of September."
)
LIBRARY = (
    "The town library opens on Sundays from next spring, after a survey showed that most working "
    "parents cannot visit during the week. Two further librarians will be hired for the longer "
    "opening hours."
)
GERMAN = (
    "Der Gemeinderat hat beschlossen, die Brücke über den Fluss im nächsten Frühjahr zu erneuern. "
    "Für Fußgänger bleibt während der Bauzeit ein schmaler Übergang geöffnet."
)
RUSSIAN = (
    "Городской совет решил построить новую школу на северной окраине города. "
    "Строительство начнётся весной и должно закончиться через два года."
)


class Press(FPDF):
    """Text goes where it is put, in points from the top left, in the order of the calls."""

    def __init__(self):
        super().__init__(unit="pt", format="A4")
        self.set_auto_page_break(False)
        self.add_font("sans", fname=FONT)
        self.set_font("sans", size=10)

    def sheet(self, *paragraphs):
        self.add_page()
        y = 150
        for paragraph in paragraphs:
            y = self.put(paragraph, 70, y) + 14
        return self

    def put(self, text, x, y, width=80):
        """A text is wrapped, and a list is its lines. Gives the height of the next line."""
        for line in textwrap.wrap(text, width) if isinstance(text, str) else text:
            self.text(x, y, line)
            y += 13
        return y

    def row(self, y, *cells, width=120):
        for number, cell in enumerate(cells):
            self.put(cell, 70 + number * width, y)

    def colour(self, colour, x=70, y=400, size=300):
        self.image(Image.new("RGB", (60, 60), colour), x, y, size, size)
        return self

    def photograph(self, picture):
        """A page that is one picture."""
        self.add_page(format=(picture.width * 72 / 200, picture.height * 72 / 200))
        self.image(picture, 0, 0, self.w, self.h)
        return self

    def save(self, path):
        path.write_bytes(self.output())
        return path


def printed(*paragraphs):
    """A strip of a page with these paragraphs, as a scanner at 200 dots an inch sees it."""
    page = pypdfium2.PdfDocument(bytes(Press().sheet(*paragraphs).output()))[0]
    return page.render(200 / 72, crop=(0, 520, 0, 100), grayscale=True).to_pil()


def by_hand(path, content, font=b"", catalogue=b"", more=()):
    """One page in Helvetica, for what no library would write."""
    objects = [
        b"<</Type/Catalog/Pages 2 0 R%b>>" % catalogue,
        b"<</Type/Pages/Count 1/Kids[3 0 R]>>",
        b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>>>%b>>"
        % (b"/Annots[6 0 R]" if b"AcroForm" in catalogue else b""),
        stream(content),
        b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica%b>>" % font,
        *more,
    ]
    body, index = b"%PDF-1.4\n", b"xref\n0 %d\n0000000000 65535 f \n" % (len(objects) + 1)
    for number, text in enumerate(objects, 1):
        index += b"%010d 00000 n \n" % len(body)
        body += b"%d 0 obj\n%b\nendobj\n" % (number, text)
    end = b"trailer\n<</Root 1 0 R/Size %d>>\nstartxref\n%d\n%%%%EOF\n" % (len(objects) + 1, len(body))
    path.write_bytes(body + index + end)
    return path


def stream(content, entries=b""):
    return b"<</Length %d%b>>\nstream\n%b\nendstream" % (len(content), entries, content)


def garbled(path, text):
    """It looks right, and its font says that each letter is another."""
    lines = b" T* ".join(b"(%b) Tj" % line.encode() for line in textwrap.wrap(text, 70))
    table = b"1 begincodespacerange <00> <ff> endcodespacerange 1 beginbfrange <61> <7a> <0044> endbfrange"
    cmap = stream(b"/CIDInit /ProcSet findresource begin begincmap %b endcmap end" % table)
    return by_hand(path, b"BT /F 12 Tf 15 TL 70 700 Td %b ET" % lines, b"/ToUnicode 6 0 R", more=[cmap])


def by_poppler(path, page):
    command = ["pdftotext", "-f", str(page), "-l", str(page), path, "-"]
    return " ".join(subprocess.check_output(command, text=True).split())


def marked_box(png):
    """Around all that is yellow, in shares of the picture's width and height."""
    picture = Image.open(io.BytesIO(png))
    red, _, blue = picture.split()
    box = ImageChops.subtract(red, blue).point(lambda level: level > 50).getbbox()
    return box and [edge / size for edge, size in zip(box, picture.size * 2, strict=True)]
