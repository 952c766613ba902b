# docs/guides/recipes.md describes the keys.
# Two data sources reach all of Vault: vault_generic_secret reads any path, and vault_kv_secrets_list lists any.

# The provider would otherwise make a token of its own, and leave it there.
config: {skip_child_token: true}
within: [backend]

references:
  allowed_policies: vault_policy
  db_name: vault_database_secret_backend_connection
  disallowed_policies: vault_policy
  password_policy: vault_password_policy
  policies: vault_policy
  token_policies: vault_policy

types:
  vault_policy:
    find:
      - &list
        data: vault_kv_secrets_list
        with: {path: sys/policies/acl}
        rows: names
        empty: no secrets found
        id: "{row}"
    skip:
      - {when: {row: ^(default|default-ceiling|root)$}, reason: it comes with Vault}
  vault_password_policy:
    find: [{<<: *list, with: {path: sys/policies/password}}]
  vault_quota_rate_limit:
    find: [{<<: *list, with: {path: sys/quotas/rate-limit}}]
  vault_quota_lease_count:
    find: [{<<: *list, with: {path: sys/quotas/lease-count}}]
  vault_egp_policy:
    find: [{<<: *list, with: {path: sys/policies/egp}}]
  vault_rgp_policy:
    find: [{<<: *list, with: {path: sys/policies/rgp}}]
  vault_namespace:
    find: [{<<: *list, with: {path: sys/namespaces}, when: {row: &path '^(?P<path>.*)/$'}, id: "{path}"}]
    names: ["{path}"]
    notes: [{reason: 'what it holds takes a scan of its own, with --config namespace=PATH'}]
  vault_audit:
    # Vault fails the requests that are under way while a device is enabled, though they may take effect.
    last: true
    find:
      - &table
        data: vault_generic_secret
        with: {path: sys/audit}
        rows: data_json
        when: {key: *path}
        empty: no secret found
        id: "{path}"
    names: ["{path}"]

  # Secrets engines.
  vault_mount:
    find: [{<<: *table, with: {path: sys/mounts}}]
    names: ["{path}"]
    exports: [accessor]
    skip:
      - {when: {row.type: '^(ns_)?(system|cubbyhole|identity|agent_registry)$'}, reason: it comes with Vault}
    notes:
      - {when: {type: ^(kv|generic|totp)$}, reason: its stored secrets are not in this code}
      - {when: {type: ^(pki|ssh)$}, reason: Vault does not reveal the keys of its certificate authority}
      - when: {type: ^(ad|alicloud|aws|azure|consul|gcp|kubernetes|ldap|mongodbatlas|nomad|openldap|rabbitmq|terraform)$}
        reason: the address and the credentials of its service are not in this code
  vault_aws_secret_backend_role:
    parent: vault_mount
    find: [{<<: *list, when: {parent.row.type: "^aws$"}, with: {path: "{parent.id}/roles"}, id: "{parent.id}/roles/{row}"}]
  vault_azure_secret_backend_role:
    parent: vault_mount
    find: [{<<: *list, when: {parent.row.type: "^azure$"}, with: {path: "{parent.id}/roles"}, id: "{parent.id}/roles/{row}"}]
  vault_consul_secret_backend_role:
    parent: vault_mount
    find: [{<<: *list, when: {parent.row.type: "^consul$"}, with: {path: "{parent.id}/roles"}, id: "{parent.id}/roles/{row}"}]
  vault_database_secret_backend_connection:
    parent: vault_mount
    find: [{<<: *list, when: {parent.row.type: "^database$"}, with: {path: "{parent.id}/config"}, id: "{parent.id}/config/{row}"}]
    notes: [{reason: &hidden Vault does not reveal its credentials}]
  vault_database_secret_backend_role:
    parent: vault_mount
    find: [{<<: *list, when: {parent.row.type: "^database$"}, with: {path: "{parent.id}/roles"}, id: "{parent.id}/roles/{row}"}]
  vault_database_secret_backend_static_role:
    parent: vault_mount
    find: [{<<: *list, when: {parent.row.type: "^database$"}, with: {path: "{parent.id}/static-roles"}, id: "{parent.id}/static-roles/{row}"}]
  vault_kubernetes_secret_backend_role:
    parent: vault_mount
    find: [{<<: *list, when: {parent.row.type: "^kubernetes$"}, with: {path: "{parent.id}/roles"}, id: "{parent.id}/roles/{row}"}]
  vault_nomad_secret_role:
    parent: vault_mount
    find: [{<<: *list, when: {parent.row.type: "^nomad$"}, with: {path: "{parent.id}/role"}, id: "{parent.id}/role/{row}"}]
  vault_pki_secret_backend_role:
    parent: vault_mount
    find: [{<<: *list, when: {parent.row.type: "^pki$"}, with: {path: "{parent.id}/roles"}, id: "{parent.id}/roles/{row}"}]
  vault_rabbitmq_secret_backend_role:
    parent: vault_mount
    find: [{<<: *list, when: {parent.row.type: "^rabbitmq$"}, with: {path: "{parent.id}/roles"}, id: "{parent.id}/roles/{row}"}]
  vault_ssh_secret_backend_role:
    parent: vault_mount
    find: [{<<: *list, when: {parent.row.type: "^ssh$"}, with: {path: "{parent.id}/roles"}, id: "{parent.id}/roles/{row}"}]
  vault_transit_secret_backend_key:
    parent: vault_mount
    find: [{<<: *list, when: {parent.row.type: "^transit$"}, with: {path: "{parent.id}/keys"}, id: "{parent.id}/keys/{row}"}]
    notes: [{reason: 'a key that is made anew cannot decrypt what this one encrypted; restore it from a backup instead'}]
  vault_pki_secret_backend_config_urls:
    parent: vault_mount
    find: [{probe: true, when: {parent.row.type: ^pki$}, id: "{parent.id}/config/urls"}]
    skip:
      - {when: {issuing_certificates.0: ^$, crl_distribution_points.0: ^$, ocsp_servers.0: ^$}, reason: no URL is set}
  vault_pki_secret_backend_config_cluster:
    parent: vault_mount
    find: [{probe: true, when: {parent.row.type: ^pki$}, id: "{parent.id}/config/cluster"}]
    skip: [{when: {path: ^$, aia_path: ^$}, reason: no URL is set}]
  vault_kv_secret_backend_v2:
    parent: vault_mount
    find: [{probe: true, when: &kv2 {parent.row.type: ^kv$, parent.row.options.version: ^2$}, id: "{parent.id}/config"}]
    references: &of_mount {mount: vault_mount}
    skip:
      - {when: {max_versions: '^0?$', cas_required: '^(false)?$', delete_version_after: '^0?$'}, reason: it has the settings that it came with}
  vault_kv_secret_v2:
    on_request: &stored stored secrets are data, and would be copied into the state
    parent: kv2_folder
    find:
      - <<: *list
        with: {path: "{parent.id}"}
        when: {parent.id: '^(?P<mount>.*?)/meta(?P<folder>data(/.*)?)$', row: '[^/]$'}
        id: "{mount}/{folder}/{row}"
    references: *of_mount
  vault_kv_secret:
    on_request: *stored
    parent: kv1_folder
    find: [{<<: *list, with: {path: "{parent.id}"}, when: {row: '[^/]$'}, id: "{parent.id}/{row}"}]
    names: ["{path}"]

  # Auth methods. Those with a type of their own keep their settings in it, once they have any.
  vault_auth_backend:
    find: [{<<: *table, with: {path: sys/auth}, unless: {row.type: ^(github|jwt|ldap|oidc|okta)$}}]
    names: ["{path}"]
    exports: [accessor]
    skip:
      - {when: {row.type: '^(ns_)?token$'}, reason: it comes with Vault}
    notes: [{when: {type: ^userpass$}, reason: its users are not in this code}]
  vault_github_auth_backend: &auth_method
    find: [{<<: *table, with: {path: sys/auth}, when: {key: *path, row.type: ^github$}}]
    instead: {vault_auth_backend: finds no such object}
    names: ["{path}"]
    exports: [accessor]
  vault_jwt_auth_backend:
    <<: *auth_method
    find: [{<<: *table, with: {path: sys/auth}, when: {key: *path, row.type: ^(jwt|oidc)$}}]
  vault_ldap_auth_backend:
    <<: *auth_method
    find: [{<<: *table, with: {path: sys/auth}, when: {key: *path, row.type: ^ldap$}}]
    notes: [{when: {binddn: .}, reason: *hidden}]
  vault_okta_auth_backend:
    <<: *auth_method
    find: [{<<: *table, with: {path: sys/auth}, when: {key: *path, row.type: ^okta$}}]
  vault_approle_auth_backend_role:
    parent: vault_auth_backend
    find: [{<<: *list, when: {parent.row.type: "^approle$"}, with: {path: "auth/{parent.id}/role"}, id: "auth/{parent.id}/role/{row}"}]
    # It is half of a login, and without bind_secret_id all of it.
    secrets: [role_id]
  vault_aws_auth_backend_role:
    parent: vault_auth_backend
    find: [{<<: *list, when: {parent.row.type: "^aws$"}, with: {path: "auth/{parent.id}/role"}, id: "auth/{parent.id}/role/{row}"}]
  vault_azure_auth_backend_role:
    parent: vault_auth_backend
    find: [{<<: *list, when: {parent.row.type: "^azure$"}, with: {path: "auth/{parent.id}/role"}, id: "auth/{parent.id}/role/{row}"}]
  vault_cert_auth_backend_role:
    parent: vault_auth_backend
    find: [{<<: *list, when: {parent.row.type: "^cert$"}, with: {path: "auth/{parent.id}/certs"}, id: "auth/{parent.id}/certs/{row}"}]
  vault_gcp_auth_backend_role:
    parent: vault_auth_backend
    find: [{<<: *list, when: {parent.row.type: "^gcp$"}, with: {path: "auth/{parent.id}/role"}, id: "auth/{parent.id}/role/{row}"}]
    # Vault makes it, and takes no other.
    omit: [role_id]
  vault_kubernetes_auth_backend_role:
    parent: vault_auth_backend
    find: [{<<: *list, when: {parent.row.type: "^kubernetes$"}, with: {path: "auth/{parent.id}/role"}, id: "auth/{parent.id}/role/{row}"}]
  vault_aws_auth_backend_client:
    parent: vault_auth_backend
    find: [{probe: true, when: {parent.row.type: ^aws$}, id: "auth/{parent.id}/config/client"}]
    notes: [{reason: *hidden}]
  vault_aws_auth_backend_sts_role:
    parent: vault_auth_backend
    find: [{<<: *list, when: {parent.row.type: "^aws$"}, with: {path: "auth/{parent.id}/config/sts"}, id: "auth/{parent.id}/config/sts/{row}"}]
  vault_azure_auth_backend_config:
    parent: vault_auth_backend
    find: [{probe: true, when: {parent.row.type: ^azure$}, id: "auth/{parent.id}/config"}]
  vault_kubernetes_auth_backend_config:
    parent: vault_auth_backend
    find: [{probe: true, when: {parent.row.type: ^kubernetes$}, id: "auth/{parent.id}/config"}]
  vault_jwt_auth_backend_role:
    parent: vault_jwt_auth_backend
    find: [{<<: *list, with: {path: "auth/{parent.id}/role"}, id: "auth/{parent.id}/role/{row}"}]
  vault_ldap_auth_backend_group:
    parent: vault_ldap_auth_backend
    find: [{<<: *list, with: {path: "auth/{parent.id}/groups"}, id: "auth/{parent.id}/groups/{row}"}]
    names: ["{groupname}"]
  vault_ldap_auth_backend_user:
    parent: vault_ldap_auth_backend
    find: [{<<: *list, with: {path: "auth/{parent.id}/users"}, id: "auth/{parent.id}/users/{row}"}]
    names: ["{username}"]
  vault_okta_auth_backend_group:
    parent: vault_okta_auth_backend
    find: [{<<: *list, with: {path: "auth/{parent.id}/groups"}, id: "{parent.id}/{row}"}]
  vault_okta_auth_backend_user:
    parent: vault_okta_auth_backend
    find: [{<<: *list, with: {path: "auth/{parent.id}/users"}, id: "{parent.id}/{row}"}]
  vault_github_team:
    parent: vault_github_auth_backend
    find: [{<<: *list, with: {path: "auth/{parent.id}/map/teams"}, id: "auth/{parent.id}/map/teams/{row}"}]
  vault_github_user:
    parent: vault_github_auth_backend
    find: [{<<: *list, with: {path: "auth/{parent.id}/map/users"}, id: "auth/{parent.id}/map/users/{row}"}]
  vault_token_auth_backend_role:
    find: [{<<: *list, with: {path: auth/token/roles}, id: "auth/token/roles/{row}"}]

  # Identities.
  vault_identity_entity:
    find: [{<<: *list, with: {path: identity/entity/id}}]
    skip:
      - {when: {name: &of_login '^entity_[0-9a-f]{8}', policies.0: ^$}, reason: a login made it}
  vault_identity_entity_alias:
    parent: vault_identity_entity
    find:
      - &aliases {data: vault_generic_secret, with: {path: "identity/entity/id/{parent.id}"}, rows: data_json.aliases, id: "{row.id}", unless: {parent.name: *of_login}}
      - {<<: *aliases, unless: {parent.policies.0: ^$}}
  vault_identity_group:
    find: [{<<: *list, with: {path: identity/group/id}}]
  vault_identity_group_alias:
    find: [{<<: *list, with: {path: identity/group-alias/id}}]
  vault_identity_mfa_totp:
    find: [{<<: *list, with: {path: identity/mfa/method/totp}}]
    names: ["{issuer}"]
  vault_identity_mfa_login_enforcement:
    find: [{<<: *list, with: {path: identity/mfa/login-enforcement}}]
  vault_identity_oidc_assignment:
    find: [{<<: *list, with: {path: identity/oidc/assignment}}]
    skip: [{when: {row: ^allow_all$}, reason: it comes with Vault}]
  vault_identity_oidc_client:
    find: [{<<: *list, with: {path: identity/oidc/client}}]
  vault_identity_oidc_key:
    find: [{<<: *list, with: {path: identity/oidc/key}}]
    skip: [{when: {row: ^default$}, reason: it comes with Vault}]
  vault_identity_oidc_provider:
    find: [{<<: *list, with: {path: identity/oidc/provider}}]
    skip: [{when: {row: ^default$}, reason: it comes with Vault}]
  vault_identity_oidc_role:
    find: [{<<: *list, with: {path: identity/oidc/role}}]
    references: {key: vault_identity_oidc_key}
  vault_identity_oidc_scope:
    find: [{<<: *list, with: {path: identity/oidc/scope}, id: "identity/oidc/scope/{row}"}]

parents:
  kv2_folder:
    find:
      - {parent: vault_mount, probe: true, when: *kv2, id: "{parent.id}/metadata"}
      - &subfolders {<<: *list, parent: kv2_folder, with: {path: "{parent.id}"}, when: {row: *path}, id: "{parent.id}/{path}"}
  kv1_folder:
    find:
      - {parent: vault_mount, probe: true, when: {parent.row.type: ^(kv|generic)$}, unless: {parent.row.options.version: ^2$}, id: "{parent.id}"}
      - {<<: *subfolders, parent: kv1_folder}
