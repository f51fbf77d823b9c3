"""Giving a page the CSS that Tailwind's CDN script would have made for it."""

import re
from functools import lru_cache
from pathlib import Path

import msgspec
from selectolax.lexbor import LexborHTMLParser, LexborNode

from anypage.browser.pool import shared_pool
from anypage.browser.worker import script
from anypage.dialect.css import replace_text
from anypage.dialect.linked import classes_in
from anypage.dialect.literals import read_literal
from anypage.dialect.missing import mark_page
from anypage.dialect.parsing import check_size
from anypage.resources.web_libraries import installed, libraries

_LOADERS = 'script[src*="tailwind" i], link[href*="tailwind" i][href*="//"]'
_CONFIG = re.compile(r"\btailwind\.config\s*=(?!=)")
_FONT_IMPORT = re.compile(r"""@import\s*(?:url\(\s*)?["']?https?:[^"')]*["']?\)?[^;]*;""")
# For each plugin of the CDN script: the elements that it would restyle.
_PLUGINS = {"typography": ".prose", "forms": "input, select, textarea"}


def with_tailwind(html: str) -> str:
    """`html` with Tailwind's CSS in the place of its script, or with a mark of why it is not."""
    if "tailwind" not in html:
        return html
    check_size(html)
    tree = LexborHTMLParser(html)
    loaders = tree.css(_LOADERS)
    if not loaders or tree.head is None:
        return html
    address = loaders[0].attributes.get("src") or loaders[0].attributes.get("href") or ""
    is_link = loaders[0].tag == "link"
    version = 2 if is_link else 4 if re.search(r"browser|@4", address) else 3
    sheet = tree.create_node("style")
    replace_text(sheet, _css(tree, version))
    for plugin, selector in _PLUGINS.items():
        if plugin in address and tree.css_first(selector):
            mark_page(tree, "style", f"Tailwind's {plugin} plugin")
    # The script adds its sheet after the page's own.
    if is_link:
        loaders[0].insert_after(sheet)
    else:
        tree.head.insert_child(sheet)
    for loader in loaders:
        loader.decompose()
    return tree.html or ""


def _css(tree: LexborHTMLParser, version: int) -> str:
    library = f"tailwind-{max(version, 3)}"
    folder = installed(library)
    if folder is None:
        mark_page(tree, "library", library)
        return ""
    sheets = tree.css('style[type="text/tailwindcss"]')
    own = "\n".join(sheet.text() for sheet in sheets)
    request = {
        "version": version,
        "classes": " ".join(sorted(classes_in(tree))),
        "css": _FONT_IMPORT.sub("", own),
        "config": _config(tree, tree.css("script")) if version == 3 else {},
    }
    for sheet in sheets:
        sheet.decompose()
    answer = _compile(folder / libraries()[library].files[0], msgspec.json.encode(request).decode())
    if "problem" in answer:
        mark_page(tree, "style", f"Tailwind's CSS ({answer['problem'].splitlines()[0]})")
    return "".join(_FONT_IMPORT.findall(own)) + answer.get("css", "")


def _config(tree: LexborHTMLParser, scripts: list[LexborNode]) -> object:
    for code in (element.text() for element in reversed(scripts)):
        if match := _CONFIG.search(code):
            config, skipped = read_literal(code[match.end() :])
            # `require` does not exist in a browser, so the author saw no plugins either.
            if skipped := [key for key in dict.fromkeys(skipped) if key != "plugins"]:
                mark_page(tree, "style", f"the code in tailwind.config ({', '.join(skipped)})")
            return config if isinstance(config, dict) else {}
    return {}


@lru_cache(maxsize=16)
def _compile(build: Path, request: str) -> dict[str, str]:
    load = f"() => {{{build.read_text('utf-8')}\n}}"
    function = f"request => ({script('tailwind')})({load}, request)"
    answer = shared_pool().submit(lambda worker: worker.run_in_blank_tab(function, request))
    return dict(answer.result())
