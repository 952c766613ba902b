# docs/guides/recipes.md describes the keys.
types:
  random_bytes: {secret_id: true, import_ids: ["{base64}"]}
  random_id: {import_ids: ["{prefix},{id}"]}
  random_integer: {import_ids: ["{result},{min},{max},{seed}", "{result},{min},{max}"]}
  random_password: {secret_id: true, import_ids: ["{result}"]}
