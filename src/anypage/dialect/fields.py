"""`{{column}}` fields in a page, and QR codes."""

from anypage.core.document import Asset
from anypage.core.errors import InputError
from anypage.core.pictures import SVG

QR_PREFIX = "qr:"
_QUIET_ZONE = 4  # modules of blank border, as ISO/IEC 18004 requires


def qr_asset(text: str, dark: str = "#000000", light: str = "#ffffff") -> Asset:
    """A square, scalable QR code of `text`, with its quiet zone."""
    import io

    import segno

    try:
        code = segno.make_qr(text, error="m", encoding=None if text.isascii() else "utf-8")
    except segno.DataOverflowError as error:
        raise InputError(f"{len(text):,} characters do not fit a QR code; shorten them.") from error
    buffer = io.BytesIO()
    code.save(buffer, "svg", scale=10, border=_QUIET_ZONE, dark=dark, light=light, xmldecl=False)
    side = int(code.symbol_size(scale=10, border=_QUIET_ZONE)[0])
    svg = buffer.getvalue().replace(b"<svg ", f'<svg viewBox="0 0 {side} {side}" '.encode(), 1)
    return Asset.of(svg, SVG, side, side)
