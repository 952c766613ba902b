# Databases and brokers.

service "postgres" {
  references = { "backupConfiguration.s3Uid" = "s3" }
  let = {
    master   = "postgresqlk8s-master.${uid}.svc.cluster.local"
    external = external(new.accessConfiguration.masterIpSpace) ? address("192.0.2", uid) : ""
  }
  out = {
    internalMaster = let.master
    internalSlave  = "replica.example.test"
    externalMaster = let.external
    instanceUid    = uid
    monitoring     = {}
  }
  vault = { users = { for user in items.user : user.name => { password = user.password } } }

  subresource "user" {
    key        = ["username"]
    documented = true
  }
  subresource "database" {
    key        = ["dbName"]
    documented = true
  }
  subresource "backup" {
    key  = ["backupName"]
    item = { backupName = "base-${now}-${revision}" }
  }
  effect {
    when = quirk("old-outputs")
    out = {
      adminPass       = secret(salt, "admin")
      standbyUser     = "standby"
      standbyPass     = secret(salt, "standby")
      monitoring      = { allDashboards = "https://grafana.example.test/dashboards/${uid}" }
      internalConnect = { slave = "", master = { slave = "", master = { slave = "", master = let.master } } }
      externalConnect = {
        slave  = { ip = "", fqdn = "", uuid = "", isExternal = false }
        master = { ip = let.external, fqdn = "write.${uid}.example.test", uuid = uid, isExternal = false }
      }
    }
  }

  refuse "no_s3" {
    on      = ["create"]
    when    = new.backupConfiguration.s3Uid == ""
    because = "Backups need an S3 instance in backupConfiguration.s3Uid"
  }
  refuse "mtls_without_ssl" {
    on      = ["create", "modify"]
    when    = contains(["manual", "auto"], new.mtlsConfiguration.type) && new.postgresConfiguration.sslRequired != "true"
    because = "mTLS needs postgresConfiguration.sslRequired true"
  }
  refuse "lifetimes" {
    on      = ["create", "modify"]
    when    = new.mtlsConfiguration.durationServer > new.mtlsConfiguration.durationCA
    because = "durationServer may not exceed durationCA"
  }
  refuse "reserved_user" {
    on      = ["create_user"]
    when    = contains(["admin", "postgres", "standby"], lower(sent.username))
    because = "The user names admin, postgres and standby are reserved"
  }
  refuse "no_owner" {
    on      = ["create_database"]
    when    = !contains(items.user[*].name, sent.dbOwner)
    because = "dbOwner must be a user of the cluster"
  }
  refuse "owner" {
    on      = ["delete_user"]
    when    = contains(items.database[*].dbOwner, sent.username)
    because = "The user owns a database and cannot be deleted"
  }
  refuse "no_backup" {
    on      = ["recovery"]
    when    = !contains(items.backup[*].name, sent.startupConfiguration.recoveryPoint)
    because = "recoveryPoint names no backup of this instance"
  }
}

service "mariadb" {
  references    = { "backupConfiguration.s3Uid" = "s3" }
  defaults      = { dbName = "db-<random>", username = "user<random>", password = "pw-<random>" }
  keeps_omitted = true
  let           = { master = "mariak8s-mariadb-cluster.${uid}.svc.cluster.local" }
  out           = { internalConnect = { master = let.master }, instanceUid = uid, monitoring = {} }
  vault = {
    adminUser = "root"
    adminPass = secret(salt, "admin")
    users     = { for user in items.user : user.name => { password = user.password } }
  }

  subresource "user" {
    key = ["username"]
  }
  subresource "database" {
    key = ["dbName"]
  }
  effect {
    when = external(new.accessConfiguration.masterIpSpace)
    out  = { externalConnect = { master = { dns = "write.${uid}.example.test", ip = address("192.0.2", uid), port = 3306 } } }
  }
  effect {
    when = quirk("old-outputs")
    out  = { internalConnect = { master = { dns = let.master, port = 3306 } } }
  }

  refuse "shrink" {
    on      = ["modify"]
    when    = new.clusterConfiguration.disk < old.clusterConfiguration.disk
    because = "The disk cannot shrink"
  }
  refuse "downgrade" {
    on      = ["modify"]
    when    = older(new.mariadbConfiguration.version, old.mariadbConfiguration.version)
    because = "The version cannot be lowered"
  }
  refuse "quota" {
    on      = ["create", "modify"]
    when    = new.autoscaleConfiguration.quota < new.clusterConfiguration.disk
    because = "autoscaleConfiguration.quota must be at least clusterConfiguration.disk"
  }
  refuse "reserved_database" {
    on      = ["create_database"]
    when    = contains(["mysql", "sys", "information_schema", "performance_schema"], sent.dbName)
    because = "The database name is reserved"
  }
  refuse "reserved_user" {
    on      = ["create_user"]
    when    = contains(["root", "healthcheck", "mariadb.sys"], sent.username)
    because = "The user name is reserved"
  }
  refuse "no_database" {
    on      = ["create_user"]
    when    = contains([for granted in sent.dbName : contains(items.database[*].name, granted.dbname)], false)
    because = "Every database listed for a user must exist"
  }
  refuse "granted" {
    on      = ["delete_database"]
    when    = contains(flatten([for user in items.user : user.dbName[*].dbname]), sent.dbName)
    because = "A user refers to the database; delete the user first"
  }
}

service "clickhouse" {
  references           = { "backupConfiguration.s3Uid" = "s3" }
  defaults             = { "clickhouseFilesConfiguration.xmlConfig" = "<clickhouse></clickhouse>" }
  only_while_suspended = ["delete"]
  let                  = { external = external(new.accessConfiguration.masterIpSpace) }
  out = {
    localConnectionUrlHttp    = "http://clickhouse-clickhousek8s.${uid}.svc.cluster.local:8123"
    localConnectionUrlTcp     = "clickhouse-clickhousek8s.${uid}.svc.cluster.local:9000"
    externalConnectionUrlHttp = let.external ? "http://${address("192.0.2", uid)}:8123" : ""
    externalConnectionUrlTcp  = let.external ? "${address("192.0.2", uid)}:9000" : ""
    instanceUid               = uid
    monitoring                = monitoring(uid)
  }
  vault = { users = jsonencode({ for user in items.user : user.name => { password = user.password } }) }

  subresource "user" {
    key           = ["username"]
    keyed_by_name = true
  }
  subresource "database" {
    key           = ["dbName"]
    keyed_by_name = true
  }

  refuse "no_database" {
    on      = ["create_user"]
    when    = contains([for granted in sent.dbName : contains(items.database[*].name, granted.dbName)], false)
    because = "Every database listed for a user must exist"
  }
  refuse "whitespace" {
    on      = ["create", "modify"]
    when    = contains([for file in new.clickhouseFilesConfiguration : matches("\\s", file.xmlConfig)], true)
    because = "xmlConfig must have no newlines, spaces or tabs"
  }
}

service "mongodb" {
  references = { "backupConfiguration.s3Uid" = "s3" }
  out = {
    internalConnect = "mongok8s-psmdb-db-master.${uid}.svc.cluster.local"
    externalConnect = external(new.accessConfiguration.masterIpSpace) ? "write.${uid}.example.test" : null
    instanceUid     = uid
    monitoring      = monitoring(uid)
  }
  vault = {
    users = { for user in items.user : user.name => { password = user.password } }
    cer   = { for field in ["ca", "cer", "key"] : field => base64(secret(salt, field)) if new.mongoConfiguration.tls == "true" }
  }

  subresource "user" {
    key = ["username"]
  }
  subresource "backup" {
    key           = ["backupName"]
    item          = { state = "ready" }
    keyed_by_name = true
  }

  refuse "shrink" {
    on      = ["modify"]
    when    = new.clusterConfiguration.disk < old.clusterConfiguration.disk
    because = "The disk cannot shrink"
  }
  refuse "no_backup" {
    on      = ["rollback"]
    when    = !contains(items.backup[*].name, sent.backupName)
    because = "backupName names no backup in state ready"
  }
}

service "redis" {
  out   = { internalConnect = { master = "redis.example.test" }, instanceUid = uid, monitoring = {} }
  vault = { adminPass = secret(salt, "admin") }

  effect {
    when = quirk("old-outputs")
    out  = { internalConnect = { master = "redisk8s.${uid}.svc." } }
  }
}

service "rabbitmq" {
  let = { master = "rabbitmqk8s.${uid}.svc.cluster.local" }
  out = {
    internalConnect = let.master
    externalConnect = {
      admin  = "admin.${uid}.example.test"
      master = external(new.accessConfiguration.masterIpSpace) ? "write.${uid}.example.test" : null
    }
    instanceUid = uid
    monitoring  = monitoring(uid)
  }
  vault = { adminUser = "admin", adminPass = secret(salt, "admin") }

  effect {
    when = quirk("old-outputs")
    # The manual spells inernalConnect so.
    out = {
      clusterDomain   = "cluster.local"
      inernalConnect  = { master = let.master }
      externalConnect = { admin = { fqdn = "admin.${uid}.example.test", ip = address("192.0.2", uid) } }
    }
  }

  refuse "shrink" {
    on = ["modify"]
    when = (new.clusterConfiguration.disk < old.clusterConfiguration.disk ||
    new.clusterConfiguration.replicas < old.clusterConfiguration.replicas)
    because = "The disk and the replicas can only grow"
  }
  refuse "suspend" {
    on      = ["suspend"]
    when    = quirk("broken-suspend")
    because = "The cluster cannot be scaled to zero"
  }
}

service "kafka" {
  let = {
    external = new.accessConfiguration.allocationExternal == "true"
    brokers  = range(new.clusterConfiguration.replicas)
  }
  out = { internalConnect = "", externalConnect = "", instanceUid = uid, monitoring = monitoring(uid) }
  vault = {
    users = {
      for user in items.user : user.name => {
        password        = user.password
        "user.password" = user.password
        "user.crt"      = base64(secret(user.password, "crt"))
        "user.key"      = base64(secret(user.password, "key"))
        "user.p12"      = base64(secret(user.password, "p12"))
        "ca.password"   = secret(salt, "ca")
        "ca.crt"        = base64(secret(salt, "crt"))
        "ca.p12"        = base64(secret(salt, "p12"))
      }
    }
  }

  subresource "topic" {
    key = ["nameTopic"]
  }
  subresource "user" {
    key = ["username"]
  }
  effect {
    when = !let.external
    out = {
      internalConnect = {
        bootstrap = { fqdn = "kafka-kafka-tls-bootstrap.${uid}.svc.cluster.local", port = 9093 }
        brokers = {
          for i in let.brokers :
          "broker-${i + 1}" => { fqdn = "kafka-kafka-pool-${i}.kafka-kafka-brokers.${uid}.svc.cluster.local", port = 9093 }
        }
      }
    }
  }
  effect {
    when = let.external
    out = {
      externalConnect = {
        bootstrap = { fqdn = "bootstrap.${uid}.example.test", port = 9093 }
        brokers   = { for i in let.brokers : "broker-${i + 1}" => { fqdn = "broker-${i + 1}.${uid}.example.test", port = 9093 } }
      }
    }
  }

  refuse "fewer_partitions" {
    on      = ["modify_topic"]
    when    = sent.partitions < was.partitions
    because = "The partitions of a topic can only grow"
  }
  refuse "replicas" {
    on      = ["create_topic", "modify_topic"]
    when    = sent.replicas > new.clusterConfiguration.replicas
    because = "The replicas of a topic may not exceed the number of brokers"
  }
  refuse "partitions" {
    on      = ["create_topic", "modify_topic"]
    when    = sum(items.topic[*].partitions) > 100 * new.clusterConfiguration.replicas * sent.replicas
    because = "A cluster holds at most 100 x brokers x replication factor partitions"
  }
  refuse "mask" {
    on      = ["create_user", "modify_user"]
    when    = sent.nameTopic != "*" && matches("\\*", sent.nameTopic)
    because = "nameTopic is one exact name or a lone *"
  }
}
