# docs/guides/recipes.md describes the keys.
source: terraform.local/nubes/nubes
not_installed: Run "nubes install", or give the full source address of a published provider.
names: ["{resource_name}"]
# A parameter that is left out takes the cloud's default at creation, which may well be true.
keep_zeros: true

references:
  db_name: _database
  dbName: _database
  dbname: _database
  db_owner: _user
  name_topic: _topic

types:
  nubes_zones_v2:
    owners:
      records: nubes_zones_v2_record.zones_v2_id
