"""Small real PDFs, with each piece of text where a test puts it."""

import io

import pypdfium2


def text(x, y, words, size=10, *, bold=False, sideways=False, state=""):
    """`y` is measured down from the top of a 612 by 792 page. `state` is operators, such as `1 g` for white."""
    escaped = words.replace("\\", "\\\\").replace("(", "\\(").replace(")", "\\)")
    place = f"0 1 -1 0 {y} {x}" if sideways else f"1 0 0 1 {x} {792 - y}"
    return f"q BT {state} /{'B' if bold else 'R'} {size} Tf {place} Tm ({escaped}) Tj ET Q"


def bar(left, right, y, height=0.5, grey=0):
    return f"q {grey} g {left} {792 - y - height} {right - left} {height} re f Q"


def pdf(*pages, title="", encrypted=False, annotations=()):
    """`annotations` go on every page."""
    font = "<< /Type /Font /Subtype /Type1 /BaseFont /{} /Encoding /WinAnsiEncoding >>"
    fonts = f"<< /Font << /R {font.format('Helvetica')} /B {font.format('Helvetica-Bold')} >> >>"
    kids = " ".join(f"{5 + 2 * n} 0 R" for n in range(len(pages)))
    added = " ".join(f"{5 + 2 * len(pages) + n} 0 R" for n in range(len(annotations)))
    objects = [
        f"<< /Type /Catalog /Pages 2 0 R /AcroForm << /Fields [{added}] >> >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} /MediaBox [0 0 612 792] /Resources {fonts} >>",
        f"<< /Title ({title}) >>",
        f"<< /Filter /Standard /V 1 /R 2 /P -4 /O <{'ab' * 32}> /U <{'cd' * 32}> >>",
    ]
    for page in pages:
        drawing = "\n".join(page)
        objects.append(f"<< /Type /Page /Parent 2 0 R /Annots [{added}] /Contents {len(objects) + 2} 0 R >>")
        objects.append(f"<< /Length {len(drawing)} >>\nstream\n{drawing}\nendstream")
    objects += (f"<< /Type /Annot {annotation} >>" for annotation in annotations)
    body, places = "%PDF-1.4\n", ""
    for number, content in enumerate(objects, 1):
        places += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    lock = "/Encrypt 4 0 R /ID [<00> <00>]" if encrypted else ""
    trailer = f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R /Info 3 0 R {lock} >>\nstartxref\n{len(body)}\n%%EOF"
    return f"{body}xref\n0 {len(objects) + 1}\n0000000000 65535 f \n{places}{trailer}".encode("cp1252")


def scanned(data, after=b""):
    """The first page of `data` as a picture, following the pages of `after`."""
    with pypdfium2.PdfDocument(data) as source, pypdfium2.PdfDocument.new() as made:
        if after:
            with pypdfium2.PdfDocument(after) as front:
                made.import_pages(front)
        page, picture = made.new_page(612, 792), pypdfium2.PdfImage.new(made)
        picture.set_bitmap(source[0].render(scale=2))
        picture.set_matrix(pypdfium2.PdfMatrix().scale(612, 792))
        page.insert_obj(picture)
        page.gen_content()
        made.save(saved := io.BytesIO())
    return saved.getvalue()
