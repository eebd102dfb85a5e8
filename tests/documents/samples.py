"""Small files of the formats that need more than text to write."""

import io
import struct
import zipfile
from html import escape

_FONTS = "".join(
    f"/{name}<</Type/Font/Subtype/Type1/BaseFont/{face}/Encoding/WinAnsiEncoding{more}>>"
    for name, face, more in (
        ("R", "Helvetica", ""),
        ("B", "Helvetica-Bold", ""),
        ("G", "Helvetica", "/ToUnicode 3 0 R"),
    )
)


def text_at(x, y, text, size=11, font="R"):
    text = text.replace("(", "\\(").replace(")", "\\)")
    return f"BT /{font} {size} Tf {x} {y} Td ({text}) Tj ET\n"


def lines(*texts, font="R"):
    return "".join(text_at(50, 700 - 24 * row, text, 14, font) for row, text in enumerate(texts))


def stream(content, entries=""):
    return f"<</Length {len(content)}{entries}>>\nstream\n{content}\nendstream"


def pdf(*pages, page="", catalog="", objects=(), resources="", glyphs_from=0xE000):
    """Each of `pages` is a content stream. `objects` are numbered from 4. Font G maps to wrong characters."""
    first = 4 + len(objects)
    kids = " ".join(f"{first + 2 * number} 0 R" for number in range(len(pages)))
    wrong = f"1 beginbfrange <21> <7E> <{glyphs_from:04X}> endbfrange"
    every = [f"<</Type/Catalog/Pages 2 0 R{catalog}>>", f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"]
    every += [stream(f"begincmap {wrong} endcmap"), *objects]
    for content in pages:
        own = f"/Contents {len(every) + 2} 0 R/Resources<</Font<<{_FONTS}>>{resources}>>{page}"
        every += [f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]{own}>>", stream(content)]
    body = "".join(f"{number} 0 obj\n{text}\nendobj\n" for number, text in enumerate(every, 1))
    return f"%PDF-1.7\n{body}trailer\n<</Root 1 0 R>>\n%%EOF\n".encode("cp1252")


def packed(files):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return saved.getvalue()


_WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def paragraph(text, style="Normal"):
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr><w:r><w:t>{escape(text)}</w:t></w:r></w:p>'


def table(*rows):
    cells = ("".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in row) for row in rows)
    return f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl>"


def word_parts(body, header=""):
    names = {"Heading1": "heading 1", "ListBullet": "List Bullet", "Normal": "Normal"}
    styles = (
        f'<w:style w:type="paragraph" w:styleId="{a}"><w:name w:val="{b}"/></w:style>'
        for a, b in names.items()
    )
    return {
        "word/document.xml": f"<w:document {_WORD}><w:body>{body}</w:body></w:document>",
        "word/styles.xml": f"<w:styles {_WORD}>{''.join(styles)}</w:styles>",
        "word/header1.xml": f"<w:hdr {_WORD}>{paragraph(header)}</w:hdr>",
    }


def word(body, header=""):
    return packed(word_parts(body, header))


def ubl(items, tax, seller="Wren and Anvil", root="Invoice"):
    net = sum(price for _, price in items)
    rows = "".join(
        f"<a:{root}Line><b:LineExtensionAmount>{price}</b:LineExtensionAmount>"
        f"<a:Item><b:Name>{escape(name)}</b:Name></a:Item></a:{root}Line>"
        for name, price in items
    )
    return f"""<?xml version="1.0"?><{root} xmlns="urn:ubl" xmlns:a="urn:a" xmlns:b="urn:b">
    <b:ID>W-1207</b:ID><b:IssueDate>2026-03-04</b:IssueDate><b:DocumentCurrencyCode>EUR</b:DocumentCurrencyCode>
    <a:AccountingSupplierParty><a:Party><a:PartyLegalEntity><b:RegistrationName>{escape(seller)}
    </b:RegistrationName></a:PartyLegalEntity></a:Party></a:AccountingSupplierParty>
    <a:LegalMonetaryTotal><b:TaxExclusiveAmount>{net}</b:TaxExclusiveAmount>
    <b:TaxInclusiveAmount>{net + tax}</b:TaxInclusiveAmount><b:PayableAmount>0</b:PayableAmount>
    </a:LegalMonetaryTotal>{rows}</{root}>""".encode()


def cii(items, tax, seller="Wren and Anvil", code=380):
    net = sum(price for _, price in items)
    rows = "".join(
        f"<IncludedSupplyChainTradeLineItem><SpecifiedTradeProduct><Name>{escape(name)}</Name>"
        f"</SpecifiedTradeProduct><Settlement><LineTotalAmount>{price}</LineTotalAmount></Settlement>"
        "</IncludedSupplyChainTradeLineItem>"
        for name, price in items
    )
    return f"""<r:CrossIndustryInvoice xmlns:r="urn:cii" xmlns="urn:a"><r:ExchangedDocument><ID>W-1207</ID>
    <TypeCode>{code}</TypeCode><IssueDateTime><DateTimeString>20260304</DateTimeString></IssueDateTime>
    </r:ExchangedDocument><r:Transaction>{rows}<Agreement><SellerTradeParty><Name>{escape(seller)}</Name>
    </SellerTradeParty></Agreement><Settlement><InvoiceCurrencyCode>EUR</InvoiceCurrencyCode><Sums>
    <TaxBasisTotalAmount>{net}</TaxBasisTotalAmount><GrandTotalAmount>{net + tax}</GrandTotalAmount></Sums>
    </Settlement></r:Transaction></r:CrossIndustryInvoice>""".encode()


def message(sender, subject, body, *attached, header=32):
    """An Outlook message's streams and folders. Each of `attached` is bytes, or a message with header=24."""
    folder = _properties(header, {0x0C1F: sender, 0x0037: subject, 0x1000: body})
    for number, each in enumerate(attached):
        inner = {} if isinstance(each, bytes) else {"__substg1.0_3701000D": each}
        folder[f"__attach_version1.0_#{number:08}"] = _properties(8, {} if inner else {0x3701: each}) | inner
    return folder


def _properties(header, values):
    folder, listing = {}, bytes(header)
    for key, value in values.items():
        kind, content = (0x001F, value.encode("utf-16-le")) if isinstance(value, str) else (0x0102, value)
        folder[f"__substg1.0_{key:04X}{kind:04X}"] = content
        listing += struct.pack("<HHIQ", kind, key, 6, len(content))
    return folder | {"__properties_version1.0": listing}


def outlook(folder):
    """A compound file whose streams are all under 4,096 bytes, and so lie in its mini stream."""
    end, free = 0xFFFFFFFE, 0xFFFFFFFF
    entries, small, small_chain = [], bytearray(), []

    def chain(table, sectors):
        start = len(table)
        table += [*range(start + 1, start + sectors), end] if sectors else []
        return start if sectors else end

    def add(name, content, sibling):
        at = len(entries)
        entries.append(None)
        child = free
        if isinstance(content, dict):
            for each in content.items():
                child = add(*each, child)
            entries[at] = [name, 1, sibling, child, 0, 0]
        else:
            entries[at] = [name, 2, sibling, child, chain(small_chain, -(-len(content) // 64)), len(content)]
            small.extend(content + bytes(-len(content) % 64))
        return at

    def numbers(table):
        return struct.pack(f"<{len(table)}I", *table) + b"\xff" * (-4 * len(table) % 512)

    add("Root Entry", folder, free)
    table, small_table = [0xFFFFFFFD], numbers(small_chain)
    entries[0][1], entries[0][4:] = 5, [chain(table, -(-len(small) // 512)), len(small)]
    listing = b"".join(
        struct.pack("<64sHBBIII36xIQ", name.encode("utf-16-le"), 2 * len(name) + 2, kind, 1, free, *rest)
        for name, kind, *rest in entries
    )
    small_at, listing_at = chain(table, len(small_table) // 512), chain(table, -(-len(listing) // 512))
    counts = (0, 1, listing_at, 0, 4096, small_at, len(small_table) // 512, end, 0, 0)
    head = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + struct.pack("<16x5H6x10I", 62, 3, 0xFFFE, 9, 6, *counts)
    parts = (head.ljust(512, b"\xff"), numbers(table), bytes(small), small_table, listing)
    return b"".join(part + bytes(-len(part) % 512) for part in parts)
