# Object storage and DNS.

service "s3" {
  out = {
    urlConnect  = "https://s3.example.test"
    isTrial     = modified ? "false" : "true"
    instanceUid = uid
    monitoring  = { s3ceph = { url = "https://grafana.example.test/s3/${uid}" } }
  }
  vault = {
    users = {
      for user in concat([{ name = new.displayName, password = salt }], items.sub_user) :
      user.name => { accessKey = secret(user.password, "access"), secretKey = secret(user.password, "secret") }
    }
  }

  subresource "sub_user" {
    key           = ["subUserName"]
    keyed_by_name = true
  }
  effect {
    on = ["create", "modify"]
    params = {
      userName            = new.displayName
      maxBucketsPerUser   = new.maxBucketsPerUser != "" ? new.maxBucketsPerUser : "25"
      maxObjectsPerBucket = new.maxObjectsPerBucket != "" ? new.maxObjectsPerBucket : "10000000"
      maxSizeGbPerUser    = new.maxSizeGbPerUser != "" ? new.maxSizeGbPerUser : "1024"
    }
  }
}

service "s3bucket" {}

service "zones_v2" {
  unique = { zoneName = new.zoneName }
  let = {
    sent = [
      for value in sent.recordInput :
      { recordName = sent.recordName, recordType = sent.recordType, recordInput = value.record, recordTTL = sent.recordTTL }
    ]
    other_names = [for r in old.records : r if lower(r.recordName) != lower(sent.recordName)]
    other_types = [for r in old.records : r if lower(r.recordName) == lower(sent.recordName) && r.recordType != sent.recordType]
    same_set    = [for r in old.records : r if lower(r.recordName) == lower(sent.recordName) && r.recordType == sent.recordType]
  }
  out = { dnsServers = ["192.0.2.53", "192.0.2.54"], zoneSerial = tostring(revision), zoneSoaServer = "ns.example.test" }

  subresource "record" {
    in_params = true
  }
  effect {
    on     = ["create"]
    params = { records = [] }
  }
  effect {
    on = ["create_record"]
    # A set has one TTL, so the values that it had take the new one.
    params = {
      records = concat(let.other_names, let.other_types, [
        for r in let.same_set :
        { recordName = r.recordName, recordType = r.recordType, recordInput = r.recordInput, recordTTL = sent.recordTTL }
        if !contains(let.sent[*].recordInput, r.recordInput)
      ], let.sent)
    }
  }
  effect {
    on     = ["modify_record"]
    params = { records = concat(let.other_names, [for r in let.other_types : r if quirk("records-by-type")], let.sent) }
  }
  effect {
    on     = ["delete_record"]
    params = { records = let.other_names }
  }

  refuse "no_masters" {
    on      = ["create"]
    when    = new.zoneKind == "SLAVE" && new.zoneMastersForSlave == ""
    because = "A SLAVE zone needs zoneMastersForSlave"
  }
  refuse "slave" {
    on      = ["modify", "create_record", "modify_record", "delete_record"]
    when    = old.zoneKind == "SLAVE"
    because = "A SLAVE zone mirrors its masters and cannot be edited"
  }
  refuse "no_record" {
    on      = ["modify_record", "delete_record"]
    when    = length(let.other_names) == length(old.records)
    because = "record not found (не найдена)"
  }
  refuse "no_value" {
    on      = ["create_record", "modify_record"]
    when    = length(let.sent) == 0
    because = "recordInput needs at least one value"
  }
  refuse "bad_value" {
    on      = ["create_record", "modify_record"]
    when    = contains([for r in let.sent : valid_record(r.recordType, r.recordInput)], false)
    because = "recordInput is not valid for the type of the record"
  }
  refuse "bad_set" {
    on      = ["modify"]
    when    = contains([for r in sent.records : valid_record(r.recordType, r.recordInput)], false)
    because = "A value in records is not valid for the type of its record"
  }
}

service "dnsrecord" {
  out = {
    record      = "${new.recordName}.${instance(new.zoneUid).params.zoneName}"
    dnsServers  = ["192.0.2.53", "192.0.2.54"]
    instanceUid = uid
  }

  refuse "bad_value" {
    on      = ["create", "modify"]
    when    = !valid_record(new.recordType, new.recordInput)
    because = "recordInput is not valid for the type of the record"
  }
}
