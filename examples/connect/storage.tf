resource "nubes_s3" "storage" {
  resource_name = "shop-storage"
  display_name  = "shop"
}

resource "nubes_s3bucket" "uploads" {
  resource_name = "shop-uploads"
  s3_user_uid   = nubes_s3.storage.id
  bucket_name   = "shop-uploads"
}

resource "nubes_s3_sub_user" "app" {
  s3_id           = nubes_s3.storage.id
  sub_user_name   = "app"
  sub_user_access = "readwrite"
}
