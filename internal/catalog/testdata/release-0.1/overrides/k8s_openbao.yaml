summary: OpenBao secret store (Raft cluster) on Kubernetes, with KV engines, secrets and policies as subresources.
delete: {after_suspend: true, wait_days: 14}
operations:
  recovery_secrets: {description: Rolls a live secret back to one of its versions.}
params:
  domain: {unique_in: domain}
subresources:
  kv:
    summary: A key-value engine (version 2) of an OpenBao store. Deleting it deletes every secret in it.
    params:
      kvName: {description: Name of the engine.}
  policy:
    summary: An access policy of an OpenBao store.
    holds_data: false
    params:
      policyName: {description: Name of the policy.}
      policySettings: {description: The rules of the policy.}
      policySettings.path: {description: "The engine and the secret's path, which may end in *."}
      policySettings.capabilities: {description: "A list out of create, read, update, delete, list and sudo."}
  secrets:
    summary: A secret in a key-value engine of an OpenBao store.
    params:
      kvName: {description: Name of an existing engine.}
      secretPath: {description: Path of the secret in the engine.}
      secretData: {description: "The secret's keys and values, at least one.", secret: true}
      secretVersion: {description: The version to go back to.}
      needFullUpdateSecret: {description: Whether an update replaces all keys; false merges it over the last version., default: "true", momentary: true}
rules:
  - delete is accepted only 14 days after suspend, and destroys all data. Deleting a subresource has no such wait.
  - suspend keeps the volumes; resume unseals every node by itself.
  - Subresource operations need a successfully created instance, and create_secrets needs an existing kv.
  - A kv is a version 2 engine, and its name is unique within the instance. delete_kv also deletes every secret in it.
  - secretData needs at least one entry. The portal does not keep the values.
  - 'update_secrets always writes a new version: only the given keys if needFullUpdateSecret is true, otherwise the given keys merged over the last version.'
  - recovery_secrets rolls a live secret back to a version; it does not bring back a deleted one.
  - update_policy replaces the whole policy.
  - An FQDN as domain has its A record checked; a bare label is added to the realm's DNS zone.
  - The outputs cover the kv, secret and role settings, the sizing, the status (running or suspended) and the web URL; their key names are not documented.
  - The manual also names restart, create_role, update_role and delete_role, which the operation list lacks.
