"""MkDocs hooks that turn the Registry-format pages in docs/ into a site."""

import logging
import re
import textwrap
from pathlib import Path

from mkdocs.utils.meta import get_data

log = logging.getLogger("mkdocs.hooks")

# The order in which a newcomer needs them. Guides and sections that are not named here follow the others.
SECTION_ORDER = ["Getting started", "Tasks", "Reference", "Tools", "Maintaining"]
GUIDE_ORDER = [
    *["install", "connect", "rotate", "backup", "environments", "cleanup", "lifecycle", "security"],
    *["commands", "scan", "recipes", "tosca", "tosca-language", "tosca-export", "sandbox", "catalog", "api", "architecture", "development"],
]
REFERENCE = {
    "resources": "Resources",
    "data-sources": "Data sources",
    "ephemeral-resources": "Ephemeral resources",
    "list-resources": "List resources",
    "actions": "Actions",
}
# Room for a line of HCL and for the longest name of a type. The Registry allows no stylesheet in docs/.
STYLE = ".md-grid { max-width: 72rem } .md-nav__link .md-ellipsis { overflow-wrap: anywhere }"
CALLOUT_KINDS = {"->": "note", "~>": "warning", "!>": "danger"}

CALLOUT = re.compile(r"^([-~!]>) (.+(?:\n.+)*)", re.MULTILINE)
NAMED_BLOCK = re.compile(r"^<!-- file: (\S+) -->\n(```\w+)$", re.MULTILINE)
UPWARD_LINK = re.compile(r"\[([^\]]+)\]\((\.\./[^)#]*)[^)]*\)")


def on_config(config, **_):
    """List the guides by subcategory, as the Registry does. The types follow the guides of the reference, by kind."""
    docs = Path(config.docs_dir)
    sections: dict[str, list] = {"Getting started": [{"Overview": "index.md"}], "Reference": []}
    for path in sorted(docs.glob("guides/*.md"), key=lambda path: place(path.stem, GUIDE_ORDER)):
        _, front_matter = get_data(path.read_text(encoding="utf-8"))
        sections.setdefault(front_matter.get("subcategory") or "Guides", []).append(f"guides/{path.name}")
    for folder, title in REFERENCE.items():
        pages = [{f"nubes_{path.stem}": f"{folder}/{path.name}"} for path in sorted(docs.glob(f"{folder}/*.md"))]
        sections["Reference"].append({title: pages})
    config.nav = [{title: sections[title]} for title in sorted(sections, key=lambda title: place(title, SECTION_ORDER))]


def place(name, order):
    return (order + [name]).index(name), name


def on_page_markdown(markdown, page, config, **_):
    # A resource, its data source and its list resource share a name; a search should find the resource first.
    if page.file.src_uri.startswith(("data-sources/", "list-resources/", "actions/")):
        page.meta["search"] = {"boost": 0.3}
    markdown = NAMED_BLOCK.sub(r'\2 title="\1"', CALLOUT.sub(admonition, markdown))
    return UPWARD_LINK.sub(lambda link: unlink_if_outside(link, page, config), markdown)


def on_post_page(output: str, **_) -> str:
    return output.replace("</head>", f"<style>{STYLE}</style></head>", 1)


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
