"""MkDocs hooks that turn the Registry-format pages in docs/ into a site."""

import logging
import re
import textwrap
from pathlib import Path

log = logging.getLogger("mkdocs.hooks")

SECTION_ORDER = ["Guides", "Resources", "Data sources", "Ephemeral resources", "List resources", "Actions", "Functions"]
CALLOUT_KINDS = {"->": "note", "~>": "warning", "!>": "danger"}

CALLOUT = re.compile(r"^([-~!]>) (.+(?:\n.+)*)", re.MULTILINE)
UPWARD_LINK = re.compile(r"\[([^\]]+)\]\((\.\./[^)#]*)[^)]*\)")


def on_nav(nav, **_):
    """Put single pages first, then the sections in the order in which a newcomer needs them."""
    nav.items.sort(key=lambda item: SECTION_ORDER.index(item.title) if item.title in SECTION_ORDER else -1)


def on_page_markdown(markdown, page, config, **_):
    page.title = re.sub(r" \([A-Za-z ]+\)$", "", page.title)  # the section already says "(Resource)"
    markdown = CALLOUT.sub(admonition, markdown)
    return UPWARD_LINK.sub(lambda link: unlink_if_outside(link, page, config), markdown)


def admonition(callout):
    return f"!!! {CALLOUT_KINDS[callout[1]]}\n{textwrap.indent(callout[2], '    ')}"


def unlink_if_outside(link, page, config):
    """Leave only the text of a link to a file of the repository that is no part of the site."""
    target = (Path(page.file.abs_src_path).parent / link[2]).resolve()
    if target.is_relative_to(Path(config.docs_dir).resolve()):
        return link[0]
    if not target.exists():
        log.warning("%s links to %s, which does not exist", page.file.src_uri, link[2])
    return link[1]
