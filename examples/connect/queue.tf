resource "nubes_kafka" "events" {
  resource_name         = "shop-events"
  cluster_configuration = { replicas = 3, disk = 20 }
}

resource "nubes_kafka_topic" "orders" {
  kafka_id   = nubes_kafka.events.id
  name_topic = "orders"
  partitions = 6
  replicas   = 3
}

resource "nubes_kafka_user" "app" {
  kafka_id   = nubes_kafka.events.id
  username   = "app"
  name_topic = nubes_kafka_topic.orders.name_topic
  operations = ["Describe", "Read", "Write"]
}
