module "shop" {
  source      = "../shop"
  environment = "dev"
  production  = false
}

output "url" {
  value = module.shop.url
}
