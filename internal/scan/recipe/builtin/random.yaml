# docs/guides/recipes.md describes the keys.
types:
  random_bytes: {secret_id: true}
  random_password: {secret_id: true}
