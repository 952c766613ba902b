variables {
  environment = "test"
  production  = false
}

run "the_stack_applies" {
  assert {
    condition     = startswith(output.url, "https://shop-test")
    error_message = "The application has no address."
  }
}
