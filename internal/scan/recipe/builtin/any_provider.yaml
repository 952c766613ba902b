# These rules hold for every provider. docs/guides/recipes.md describes the keys.
hazards:
  drop_cascade: a destroy would also drop everything that depends on it
  force_delete: a destroy would also delete all that it holds
  force_destroy: a destroy would also delete all that it holds
  skip_final_backup: a destroy would keep no final backup
  skip_final_snapshot: a destroy would keep no final snapshot
