# Inputs of the built-in templates for machines on Nubes Cloud. The names are those that nubes-account.yaml gives.
vdc: vdc
edge: edge
public_key: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA replace-with-your-own
s3: s3
