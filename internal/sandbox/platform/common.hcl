# What a service does when no file describes it.
service "*" {
  realms = ["sandbox"]
  out    = { instanceUid = uid }
  vault  = { users = { for user in items.user : user.name => { password = user.password } } }
}

service "dummy" {
  realms   = ["dummy"]
  defaults = { "mapFixed.param1" = "1" }
  vault    = { bodymessage = new.bodymessage }
  sleep_ms = sent.durationMs
  hangs    = sent.failAtStart == "true"
  fails_at = sent.failInProgress != "true" ? 0 : sent.whereFail != "" ? sent.whereFail : 1
}

# The codes that members had as flat parameters. Any other keeps its own.
flat_codes = {
  "clusterConfiguration.cpu"      = "resourceCPU"
  "clusterConfiguration.disk"     = "resourceDisk"
  "clusterConfiguration.memory"   = "resourceMemory"
  "clusterConfiguration.replicas" = "resourceInstances"
}

# Captions by parameter code. Only those of dnsrecord are the platform's own words.
labels = {
  accessConfiguration    = "Настройки доступа"
  accessHosts            = "Разрешённые хосты"
  admins                 = "Администраторы"
  appConfiguration       = "Настройки приложения"
  autoscaleConfiguration = "Автомасштабирование"
  backupConfiguration    = "Резервное копирование"
  backupName             = "Имя резервной копии"
  bucketName             = "Имя бакета"
  clusterConfiguration   = "Ресурсы кластера"
  cpu                    = "Процессор"
  dbName                 = "Имя базы данных"
  dbOwner                = "Владелец базы данных"
  deleteS3Bucket         = "Удалить бакет с резервными копиями"
  disk                   = "Диск"
  displayName            = "Отображаемое имя"
  domain                 = "Домен"
  durationMs             = "Длительность (мс)"
  gitPath                = "Адрес репозитория"
  ipSpaceName            = "Пространство IP-адресов"
  jsonEnv                = "Переменные окружения"
  memory                 = "Память"
  password               = "Пароль"
  recordInput            = "Значение записи"
  recordName             = "Имя записи"
  recordTTL              = "TTL записи (в секундах)"
  recordType             = "Тип DNS-записи"
  replicas               = "Количество реплик"
  resourceCPU            = "Процессор"
  resourceDisk           = "Диск"
  resourceInstances      = "Количество узлов"
  resourceMemory         = "Память"
  resourceRealm          = "Ресурсная платформа"
  role                   = "Роль"
  startupConfiguration   = "Параметры запуска"
  username               = "Имя пользователя"
  version                = "Версия"
  zoneName               = "Имя зоны"
  zoneUid                = "UUID Зоны"
}
