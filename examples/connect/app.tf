resource "nubes_http" "app" {
  resource_name = "shop-app"
  domain        = "shop"
  registry_path = "images.example.com/shop/app:1.0"

  json_env = {
    DATABASE_URL = "${nubes_postgres_user.app.uri}/${nubes_postgres_database.shop.db_name}?sslmode=require"

    KAFKA_BROKERS     = nubes_kafka.events.bootstrap_servers
    KAFKA_TOPIC       = nubes_kafka_topic.orders.name_topic
    KAFKA_CA_BASE64   = nubes_kafka_user.app.secrets["ca.crt"]
    KAFKA_CERT_BASE64 = nubes_kafka_user.app.secrets["user.crt"]
    KAFKA_KEY_BASE64  = nubes_kafka_user.app.secrets["user.key"]

    S3_ENDPOINT    = nubes_s3.storage.url
    S3_BUCKET      = nubes_s3bucket.uploads.bucket_name
    S3_CREDENTIALS = jsonencode(nubes_s3_sub_user.app.secrets)
  }
}

output "url" {
  value = nubes_http.app.url
}
