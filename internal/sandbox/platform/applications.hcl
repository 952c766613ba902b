# Applications on Kubernetes.

service "template" {
  defaults = { "accessConfiguration.domain" = "abracadabra-<random>" }
  out      = { connectionUrl = "https://${host(new.accessConfiguration.domain, "templatek8s.example.test")}", instanceUid = uid, monitoring = monitoring(uid) }
}

service "flask" {
  defaults = { "accessConfiguration.domain" = "flask-<random>", "appConfiguration.gitPath" = "https://git.example.com/samples/flask.git" }
  out      = { connectionUrl = "https://${host(new.accessConfiguration.domain, "example.test")}", instanceUid = uid, monitoring = monitoring(uid) }

  only_while_suspended = ["delete"]

  refuse "plain_git" {
    on      = ["create", "modify"]
    when    = !matches("^https://", new.appConfiguration.gitPath)
    because = "gitPath must be an https URL"
  }
}

service "lucee" {
  defaults = { "accessConfiguration.domain" = "lucee-<random>", "appConfiguration.gitPath" = "https://git.example.com/samples/lucee" }
  out      = { connectionUrl = "https://${host(new.accessConfiguration.domain, "example.test")}", instanceUid = uid, monitoring = monitoring(uid) }

  refuse "plain_git" {
    on      = ["create", "modify"]
    when    = !matches("^https://", new.appConfiguration.gitPath)
    because = "gitPath must be an https URL"
  }
}

service "nodejs" {
  defaults = { "accessConfiguration.domain" = "node-<random>", "appConfiguration.gitPath" = "https://git.example.com/samples/nodejs.git" }
  out      = { connectionUrl = "https://${host(new.accessConfiguration.domain, "example.test")}", instanceUid = uid, monitoring = monitoring(uid) }

  refuse "plain_git" {
    on      = ["create", "modify"]
    when    = !matches("^https://", new.appConfiguration.gitPath)
    because = "gitPath must be an https URL"
  }
}

service "http" {
  defaults = { domain = "http-<random>", registryPath = "images.example.com/docker-nubes/jolt" }
  out      = { connectionUrl = "https://${host(new.domain, "example.test")}", instanceUid = uid, monitoring = monitoring(uid) }
}

service "pgadmin" {
  defaults = { domain = "pgadmin-<random>" }
  out      = { connectionUrl = "https://${host(new.domain, "pgadmink8s.example.test")}", instanceUid = uid, monitoring = monitoring(uid) }
}

service "harbor" {
  defaults = { domain = "harbor-<random>" }
  out      = { connectionUrl = "https://${host(new.domain, "example.test")}", instanceUid = uid, monitoring = monitoring(uid) }
  vault    = { adminPass = secret(salt, "admin") }

  refuse "no_s3" {
    on      = ["create"]
    when    = new.pvType == "s3" && new.s3Uid == ""
    because = "pvType s3 needs s3Uid"
  }
  refuse "no_disk" {
    on      = ["create", "modify"]
    when    = new.pvType == "local" && new.resourceDisk == ""
    because = "pvType local needs resourceDisk"
  }
}

service "superset" {
  defaults = { domain = "superset-<random>" }
  out      = { connectionUrl = "https://${host(new.domain, "example.test")}", instanceUid = uid, monitoring = {} }
}

service "akhq" {
  unique = { domain = new.domain }
  out    = { connectionUrl = "https://${host(new.domain, "example.test")}", instanceUid = uid, monitoring = monitoring(uid) }
  vault  = { adminUser = "viewer", adminPass = secret(salt, "admin") }
}

service "gitea" {
  defaults = { domain = "gitea-<random>" }
  out = {
    connectionUrl   = "https://${host(new.domain, "example.test")}"
    internalConnect = "postgresqlk8s-master.${new.psqlUid}.svc.cluster.local"
    instanceUid     = uid
    monitoring      = {}
  }
  vault = { adminUser = "gitea_admin", adminPass = secret(salt, "admin") }

  add "user" {
    to   = new.psqlUid
    item = { username = "techgitea", role = "ddl_user", mtlsAccess = "false" }
  }
  add "database" {
    to   = new.psqlUid
    item = { dbName = "gitea", dbOwner = "techgitea" }
  }
}

service "nextcloud" {
  defaults = { "accessConfiguration.domain" = "nextcloud-<random>" }
  references = {
    "startupConfiguration.psqlUid"   = "postgres"
    "startupConfiguration.redisUid"  = "redis"
    "startupConfiguration.veleroUid" = "k8s_velero"
  }
  only_while_suspended = ["create_backup"]
  clones               = ["recovery"]
  let = {
    realm    = new.startupConfiguration.resourceRealm
    postgres = instance(new.startupConfiguration.psqlUid)
    from     = split(".", old.appConfiguration.version)
    to       = new.appConfiguration.version
  }
  out = {
    connectionUrl = "https://${host(new.accessConfiguration.domain, "nextcloudk8s.example.test")}"
    namespace     = uid
    instanceUid   = uid
    monitoring    = {}
  }
  vault = { adminPass = secret(salt, "admin") }

  subresource "backup" {
    key  = ["backupName"]
    item = { backupName = "${now}${revision}-${new.appConfiguration.version}-${uid}" }
  }
  add "user" {
    to   = new.startupConfiguration.psqlUid
    item = { username = "nextcloud", role = "ddl_user", mtlsAccess = "false" }
  }
  add "database" {
    to   = new.startupConfiguration.psqlUid
    item = { dbName = "nextcloud", dbOwner = "nextcloud" }
  }

  refuse "other_realm" {
    on = ["create"]
    when = contains([
      for used in [let.postgres, instance(new.startupConfiguration.redisUid)] :
      used.params.startupConfiguration.resourceRealm != let.realm
    ], true)
    because = "PostgreSQL and Redis must be in the same resourceRealm as Nextcloud"
  }
  refuse "ssl" {
    on      = ["create"]
    when    = let.postgres.params.postgresConfiguration.sslRequired == "true"
    because = "The PostgreSQL of Nextcloud must have sslRequired false"
  }
  refuse "used_postgres" {
    on      = ["create"]
    when    = contains(concat(let.postgres.items.user[*].name, let.postgres.items.database[*].name), "nextcloud")
    because = "The PostgreSQL already holds a database or user called nextcloud"
  }
  refuse "shrink" {
    on      = ["modify"]
    when    = new.clusterConfiguration.disk < old.clusterConfiguration.disk
    because = "The disk cannot shrink"
  }
  refuse "leap" {
    on = ["modify"]
    when = !contains([
      old.appConfiguration.version,
      "${let.from[0]}.${let.from[1]}.${let.from[2] + 1}",
      "${let.from[0]}.${let.from[1] + 1}.0",
      "${let.from[0] + 1}.0.0",
    ], let.to)
    because = "An upgrade goes one step at a time: one patch, or the next release at patch 0"
  }
  refuse "velero_realm" {
    on      = ["create_backup"]
    when    = instance(sent.startupConfiguration.veleroUid).params.startupConfiguration.resourceRealm != let.realm
    because = "Velero must be in the same resourceRealm as Nextcloud"
  }
  refuse "other_velero" {
    on      = ["create_backup"]
    when    = items.backup[0].startupConfiguration.veleroUid != sent.startupConfiguration.veleroUid
    because = "An instance stays with the Velero of its first backup"
  }
  refuse "no_backup" {
    on      = ["recovery"]
    when    = !contains(items.backup[*].name, sent.startupConfiguration.recoveryPoint)
    because = "recoveryPoint names no backup of this instance"
  }
  refuse "same_domain" {
    on      = ["recovery"]
    when    = sent.accessConfiguration.domain == old.accessConfiguration.domain
    because = "The domain of the recovered instance must differ from the old one"
  }
}

service "k8s_velero" {
  references = { "backupConfiguration.s3BucketUid" = "s3bucket" }
  out        = { backups = {}, instanceUid = uid, monitoring = monitoring(uid) }
}

service "k8s_openbao" {
  defaults             = { domain = "bao-<random>", kvName = "kvname-<random>", policyName = "policy-<random>" }
  only_while_suspended = ["delete"]
  retention_days       = 14
  out = {
    connectionUrl = "https://${host(new.domain, "openbaok8s-${uid}.example.test")}"
    instanceUid   = uid
    monitoring    = monitoring(uid)
  }
  vault = { for field in concat([for i in range(5) : "unsealKey_${i}"], ["rootKey"]) : field => secret(salt, field) }

  subresource "kv" {
    key           = ["kvName"]
    keyed_by_name = true
  }
  subresource "policy" {
    key = ["policyName"]
  }
  subresource "secrets" {
    key    = ["kvName", "secretPath"]
    within = "kv"
    item   = { version = length(keys(was)) == 0 ? 1 : was.version + 1 }
    hide   = ["secretData", "needFullUpdateSecret", "secretVersion"]
  }

  refuse "empty_secret" {
    on      = ["create_secrets", "update_secrets"]
    when    = length(keys(sent.secretData)) == 0
    because = "secretData needs at least one entry"
  }
  refuse "no_version" {
    on      = ["recovery_secrets"]
    when    = !contains([for i in range(was.version) : "v${i + 1}"], "v${sent.secretVersion}")
    because = "The secret has no such version"
  }
}

service "valo_tenant" {
  only_while_suspended = ["delete"]
  out                  = { urlConnect = "${new.domain}.valo.example.test", isDemo = modified ? "false" : "true" }

  effect {
    on     = ["create"]
    params = { expireAt = in_two_months }
  }
}

service "llm_ai" {
  let = {
    granted = ["gpt-oss-120b", "gpt-oss-20b"]
    team    = [for team in items.team : team if team.name == sent.teamName][0]
  }
  out   = { connectionUrl = "https://llm.example.test/v1/chat/completions" }
  vault = { secrets = { for key in items.secrets : key.name => { password = "sk-${key.password}" } } }

  subresource "team" {
    key           = ["teamName"]
    keyed_by_name = true
  }
  subresource "secrets" {
    key = ["keyName"]
  }

  refuse "second" {
    on      = ["create"]
    when    = count("llm_ai") > 0
    because = "An account can have one organization only"
  }
  refuse "model" {
    on      = ["create_team", "modify_team"]
    when    = contains([for model in sent.models : contains(let.granted, model)], false)
    because = "models names one that is not granted to the organization, which has gpt-oss-120b and gpt-oss-20b"
  }
  refuse "no_team" {
    on      = ["create_secrets"]
    when    = !contains(concat(["", "main"], items.team[*].name), sent.teamName)
    because = "teamName names no team of the organization"
  }
  refuse "limits" {
    on      = ["create_secrets", "update_secrets"]
    when    = sent.rpmLimit > let.team.rpmLimit || sent.tpmLimit > let.team.tpmLimit
    because = "The rpmLimit and tpmLimit of a key may not be above its team's"
  }
  refuse "move" {
    on      = ["update_secrets", "delete_secrets"]
    when    = sent.teamName != was.teamName
    because = "The key belongs to another team, and cannot move"
  }
}
