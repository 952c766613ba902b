site_name: Nubes Cloud provider
site_description: Nubes Cloud as code, with Terraform or OpenTofu

# A bucket serves page.html, but not page/.
use_directory_urls: false

# There is no list of pages: the hooks make it from whatever lies in docs/.
hooks: [tools/docs/site_hooks.py]

theme:
  name: material
  font: false
  features:
    - content.code.copy
    - navigation.prune
    - navigation.top
    - search.highlight
    - search.suggest
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      toggle: { icon: material/weather-night, name: Switch to dark mode }
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      toggle: { icon: material/weather-sunny, name: Switch to light mode }

plugins:
  - search:
      # Splitting at underscores lets "postgres" find nubes_postgres.
      separator: '[\s\-_.,:=/()`"]+'

markdown_extensions:
  - admonition
  - pymdownx.escapeall
  - pymdownx.highlight
  - pymdownx.superfences
  - tables
  - toc: { permalink: true, toc_depth: 3 }

validation:
  omitted_files: warn
  anchors: warn
  absolute_links: warn
  unrecognized_links: warn
