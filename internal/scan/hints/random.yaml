# The keys are described in hints.go.
types:
  random_bytes: {secret_id: true}
  random_password: {secret_id: true}
