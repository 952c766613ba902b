#!/usr/bin/env python3
"""Fill the empty Vault at VAULT_ADDR, as people would by hand. No address in it is ever called."""
import json
import os
from urllib.request import Request, urlopen

SECRET = "CANARY-must-not-reach-any-file"


def call(path, body=None):
    request = Request(f"{os.environ['VAULT_ADDR']}/v1/{path}", body, {"X-Vault-Token": os.environ["VAULT_TOKEN"]})
    with urlopen(request) as answer:
        return json.loads(answer.read() or "{}").get("data")


def write(at, **data):
    return call(at, json.dumps(data).encode())


write("sys/policies/acl/shop-read", policy='path "apps/data/shop/*" {\n  capabilities = ["read", "list"]\n}\n')
write("sys/policies/acl/issuer", policy='path "pki/issue/internal" { capabilities = ["update"] }')
write("sys/policies/password/hex", policy='length = 20\nrule "charset" {\n  charset = "abcdef0123456789"\n}\n')
write("sys/quotas/rate-limit/global", rate=500)
write("sys/audit/file", type="file", options={"file_path": "discard"})

write("sys/mounts/apps", type="kv", description="application secrets", options={"version": "2"})
write("sys/mounts/teams/legacy", type="kv")
write("sys/mounts/pki", type="pki", config={"max_lease_ttl": "8760h"})
write("pki/roles/internal", allowed_domains="shop.internal", allow_subdomains=True, max_ttl="72h")
write("pki/config/urls", issuing_certificates="http://127.0.0.1/ca")
write("pki/config/cluster", path="http://127.0.0.1/v1/pki")
write("sys/mounts/pki-spare", type="pki")
write("pki-spare/roles/internal", allow_any_name=True)
for engine in "transit ssh aws database rabbitmq consul kubernetes nomad".split():
    write("sys/mounts/" + engine, type=engine)
write("transit/keys/orders")
write("ssh/roles/ops", key_type="ca", allow_user_certificates=True, allowed_users="ops")
write("aws/roles/deploy", credential_type="iam_user",
      policy_document='{"Statement":[{"Action":"s3:*","Effect":"Allow","Resource":"*"}],"Version":"2012-10-17"}')
write("database/config/shop", plugin_name="postgresql-database-plugin", verify_connection=False, allowed_roles="reader",
      connection_url="postgresql://{{username}}:{{password}}@127.0.0.1:9/shop", username="vault", password=SECRET)
write("database/roles/reader", db_name="shop", creation_statements="create role \"{{name}}\" login password '{{password}}'")
write("rabbitmq/roles/worker", tags="management")
write("consul/roles/web", consul_policies="web")
write("kubernetes/roles/viewer", allowed_kubernetes_namespaces="shop", service_account_name="viewer")
write("nomad/role/web", policies="web")

for method in "approle kubernetes aws jwt ldap github okta gcp azure".split():
    write("sys/auth/" + method, type=method)
write("sys/auth/people", type="userpass")
write("auth/approle/role/shop", token_policies="shop-read", token_ttl="1h")
write("auth/approle/role/ci", token_policies="shop-read,issuer", secret_id_num_uses=1)
write("auth/kubernetes/config", kubernetes_host="https://127.0.0.1:9", disable_local_ca_jwt=True)
write("auth/kubernetes/role/web", bound_service_account_names="web", bound_service_account_namespaces="shop", token_policies="shop-read")
write("auth/aws/role/web", auth_type="iam", bound_iam_principal_arn="arn:aws:iam::123456789012:role/web", resolve_aws_unique_ids=False)
write("auth/aws/config/sts/123456789012", sts_role="arn:aws:iam::123456789012:role/vault")
write("auth/jwt/role/ci", role_type="jwt", user_claim="sub", bound_audiences="vault", token_policies="issuer")
write("auth/ldap/config", url="ldap://127.0.0.1:9", userdn="ou=people")
write("sys/auth/ldap/tune", default_lease_ttl="2h")
write("auth/okta/config", org_name="shop", base_url="127.0.0.1")
for method in ("ldap", "okta"):
    write(f"auth/{method}/groups/ops", policies="issuer")
    write(f"auth/{method}/users/anna", groups="ops")
write("auth/github/map/teams/ops", value="issuer")
write("auth/gcp/role/web", type="iam", bound_service_accounts="*")
write("auth/azure/role/web", bound_subscription_ids="1")
write("auth/token/roles/nightly", allowed_policies="shop-read", orphan=True)

people = call("sys/auth/people")["accessor"]
anna = write("identity/entity", name="anna", metadata={"team": "shop"})["id"]
write("identity/entity-alias", name="anna", canonical_id=anna, mount_accessor=people)
team = write("identity/group", name="shop-team", policies="shop-read", member_entity_ids=anna)["id"]
outside = write("identity/group", name="contractors", type="external")["id"]
write("identity/group-alias", name="contractors", canonical_id=outside, mount_accessor=people)
totp = write("identity/mfa/method/totp", issuer="shop")["method_id"]
write("identity/mfa/login-enforcement/admins", mfa_method_ids=totp, identity_group_ids=outside)
write("identity/oidc/key/apps", allowed_client_ids="*")
write("identity/oidc/role/shop", key="apps")
write("identity/oidc/scope/team", description="the team")
write("identity/oidc/assignment/team", group_ids=team)
write("identity/oidc/client/portal", key="apps", assignments="team", redirect_uris="http://127.0.0.1/back")

write("apps/config", max_versions=5)
write("apps/data/shop/db/main", data={"password": SECRET})
write("teams/legacy/old/ftp", password=SECRET)
# A login makes an entity and an alias by itself.
write("auth/people/users/bob", password=SECRET)
write("auth/people/login/bob", password=SECRET)
