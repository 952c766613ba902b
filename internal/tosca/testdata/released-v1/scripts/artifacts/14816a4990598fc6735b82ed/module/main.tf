variable "text" {}

resource "terraform_data" "it" {
  triggers_replace = var.text
  provisioner "local-exec" {
    when    = destroy
    command = "echo module.destroy >>\"$WORK/trace\""
  }
}

output "id" { value = terraform_data.it.id }
