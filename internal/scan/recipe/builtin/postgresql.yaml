# docs/guides/recipes.md describes the keys.
# What initdb makes has an OID below 16384, and pg_depend says what belongs to an extension.
source: cyrilgdn/postgresql
within: [database]

commands:
  # The last of each is the provider's default, where psql has another. A database is named here and not by -d, which
  # takes a name with = for connection settings.
  env:
    PGHOST: ["{provider.host}", "{env.PGHOST}", localhost]
    PGPORT: ["{provider.port}"]
    PGUSER: ["{provider.username}", "{env.PGUSER}", postgres]
    PGPASSWORD: ["{provider.password}"]
    PGDATABASE: ["{parent.id}", "{provider.database}", "{env.PGDATABASE}", postgres]
    PGSSLMODE: ["{provider.sslmode}", "{env.PGSSLMODE}", require]
    PGSSLROOTCERT: ["{provider.sslrootcert}"]
    PGSSLCERT: ["{provider.clientcert.cert}"]
    PGSSLKEY: ["{provider.clientcert.key}"]
    PGCONNECT_TIMEOUT: ["{provider.connect_timeout}", "{env.PGCONNECT_TIMEOUT}", "180"]
    PGCLIENTENCODING: [UTF8]

references:
  assume_role: postgresql_role
  database: postgresql_database
  owner: postgresql_role
  policy.role: postgresql_role
  publications: postgresql_publication
  roles: postgresql_role
  schema: postgresql_schema
  template: postgresql_database

skip:
  - {when: {row.builtin: ^true$}, reason: it comes with the server}
  - {when: {row.of_extension: ^true$}, reason: an extension makes it}

types:
  postgresql_role:
    find:
      - command: [psql, -XAtwc, "select json_agg(r) from (select rolname as name, oid < 16384 as builtin from pg_roles where rolname !~ '^pg_') r"]
        rows: .
        id: "{row.name}"
    skip:
      - when: {row.name: '^(rds_.*|rds(admin|repladmin|topmgr|proxyadmin)|cloudsql.*|azure_(pg_admin|superuser)|azuresu|mdb_.*)$'}
        reason: the cloud that hosts the server makes it
    notes:
      - {when: {login: ^true$}, reason: 'the provider does not read its password, so a role that is made anew has none'}

  postgresql_database:
    find:
      - command:
          - psql
          - -XAtwc
          - >-
            select json_agg(r) from (select datname as name, datname = 'postgres' as builtin, datallowconn as allow_connections
            from pg_database where datname not in ('template0', 'template1')) r
        rows: .
        id: "{row.name}"
    skip:
      - {when: {row.name: &hosts '^(rdsadmin|cloudsqladmin|azure_maintenance|azure_sys)$'}, reason: the cloud that hosts the server makes it}

  postgresql_schema:
    find:
      - &in_database
        parent: postgresql_database
        unless: {parent.row.allow_connections: ^false$, parent.id: *hosts}
        command:
          - psql
          - -XAtwc
          - >-
            select json_agg(r) from (select nspname as name, oid < 16384 or nspname = 'public' as builtin,
            exists (select from pg_depend where classid = 'pg_namespace'::regclass and objid = n.oid and deptype = 'e') as of_extension
            from pg_namespace n where nspname !~ '^pg_' and nspname <> 'information_schema') r
        rows: .
        id: "{parent.id}.{row.name}"

  postgresql_extension:
    find:
      - <<: *in_database
        command: [psql, -XAtwc, "select json_agg(r) from (select extname as name, oid < 16384 as builtin from pg_extension) r"]

  postgresql_function:
    find:
      - <<: *in_database
        command:
          - psql
          - -XAtwc
          - >-
            select json_agg(r) from (select format('%s.%s(%s)', nspname, proname, replace(oidvectortypes(proargtypes), ', ', ',')) as name,
            prokind as kind from pg_proc p join pg_namespace n on n.oid = pronamespace where p.oid >= 16384 and nspname !~ '^pg_'
            and not exists (select from pg_depend where classid = 'pg_proc'::regclass and objid = p.oid and deptype in ('e', 'i'))) r
    skip:
      - {when: {row.kind: '^[apw]$'}, reason: the provider has no type for procedures and aggregates}

  postgresql_publication:
    find:
      - <<: *in_database
        command: [psql, -XAtwc, "select json_agg(r) from (select pubname as name from pg_publication) r"]
    notes:
      - {when: {tables.0: ., all_tables: ^false$}, reason: 'its tables are not in this code, and must be there before it is made anew'}

  postgresql_subscription:
    find:
      - <<: *in_database
        command:
          - psql
          - -XAtwc
          - >-
            select json_agg(r) from (select subname as name from pg_subscription s join pg_database d on d.oid = subdbid
            where datname = current_database()) r

  postgresql_replication_slot:
    find:
      - <<: *in_database
        command:
          - psql
          - -XAtwc
          - >-
            select json_agg(r) from (select slot_name as name from pg_replication_slots
            where database = current_database() and not temporary) r

  postgresql_physical_replication_slot:
    find:
      - command: [psql, -XAtwc, "select json_agg(slot_name) from pg_replication_slots where slot_type = 'physical' and not temporary"]
        rows: .
        id: "{row}"

  # The provider cannot import the rest. They are reported, so that nobody takes the code for the whole server.
  postgresql_grant:
    find:
      - <<: *in_database
        command:
          - psql
          - -XAtwc
          - >-
            select json_agg(r) from (select distinct format('%s to %s', kind, case grantee when 0 then 'public' else grantee::regrole::text end) as name
            from (select 'database' as kind, datdba as owner, datacl as acl from pg_database where datname = current_database()
            union all select 'schema ' || nspname, nspowner, nspacl from pg_namespace where nspname !~ '^pg_' and nspname <> 'information_schema'
            union all select 'tables of ' || relnamespace::regnamespace, relowner, relacl from pg_class where oid >= 16384
            union all select 'functions of ' || pronamespace::regnamespace, proowner, proacl from pg_proc where oid >= 16384) o, aclexplode(acl)
            where grantee <> owner and (grantee >= 16384 or grantee = 0 and kind ~ '^tables')) r

  postgresql_default_privileges:
    find:
      - <<: *in_database
        command: [psql, -XAtwc, "select json_agg(r) from (select distinct defaclrole::regrole::text as name from pg_default_acl) r"]

  postgresql_server:
    find:
      - <<: *in_database
        command: [psql, -XAtwc, "select json_agg(r) from (select srvname as name from pg_foreign_server) r"]
    # The import of these two takes any ID, and finds nothing.
    skip: &not_importable [{when: {row: .}, reason: the provider cannot import this type; write its code by hand}]

  postgresql_user_mapping:
    find:
      - <<: *in_database
        command: [psql, -XAtwc, "select json_agg(r) from (select usename || '.' || srvname as name from pg_user_mappings) r"]
    skip: *not_importable
