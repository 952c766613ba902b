module "shop" {
  source      = "../shop"
  environment = "prod"
  production  = true
}

output "url" {
  value = module.shop.url
}
