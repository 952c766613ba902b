summary: OpenBao secret store (Raft cluster) on Kubernetes, with KV engines, secrets and policies as subresources.
delete: {after_suspend: true, wait_days: 14}
operations:
  recovery_secrets: {description: Rolls a live secret back to one of its versions., restores: true}
  create: {timeout: 20m}
params:
  domain: {unique_in: domain}
endpoints:
  url: {}
subresources:
  kv:
    summary: A key-value engine (version 2) of an OpenBao store. Deleting it deletes every secret in it.
    contains: {secrets: kvName}
    params:
      kvName: {description: Name of the engine.}
    rules:
      - '`kv_name` must be unique in the store.'
  policy:
    summary: An access policy of an OpenBao store.
    holds_data: false
    params:
      policyName: {description: Name of the policy.}
      policySettings: {description: The rules of the policy.}
      policySettings.path: {description: "The engine and the secret's path, which may end in *."}
      policySettings.capabilities:
        description: "A list out of create, read, update, delete, list and sudo."
        checks:
          - {in: [create, read, update, delete, list, sudo], doubtful: true, text: "should list only create, read, update, delete, list and sudo"}
    rules:
      - A change of `policy_settings` replaces the whole policy.
  secrets:
    summary: A secret in a key-value engine of an OpenBao store.
    params:
      kvName:
        description: Name of an existing engine.
        checks:
          - {names: kv, text: "names no engine of the store; create a nubes_k8s_openbao_kv first, and refer to its kv_name"}
      secretPath: {description: Path of the secret in the engine.}
      secretData:
        description: "The secret's keys and values, at least one."
        secret: true
        checks:
          - {set: true, text: must have at least one entry}
      secretVersion: {description: The version to go back to.}
      needFullUpdateSecret: {description: Whether an update replaces all keys; false merges it over the last version., default: "true", momentary: true}
    rules:
      - '`kv_name` must name an existing `nubes_k8s_openbao_kv`.'
      - '`secret_data` needs at least one entry. The platform does not show it again, so a change made elsewhere is not seen.'
      - Every change writes a new version. It holds only your keys, unless `need_full_update_secret` is false, which merges them over the last version.
      - The action `nubes_k8s_openbao_recovery_secrets` takes a live secret back to an earlier version. It does not bring back a deleted one.
rules:
  - A full name in `domain` needs an A record that points at the realm's ingress before you apply. A single label gets a name in the realm's own zone.
  - Suspending keeps the volumes. Resuming unseals every node.
  - The platform deletes it only 14 days after it was suspended, and all its secrets go with it. Until then `delete_on_destroy` only suspends it, and gives the date.
  - Engines, secrets and policies can be deleted at once.
  - The platform's manual also describes roles and a restart, but its API does not offer them.
