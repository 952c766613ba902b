mock_provider "nubes" {
  mock_resource "nubes_s3" {
    defaults = { id = "00000000-0000-4000-8000-000000000001" }
  }
  mock_resource "nubes_postgres" {
    defaults = { id = "00000000-0000-4000-8000-000000000002" }
  }
  mock_resource "nubes_postgres_user" {
    defaults = { uri = "postgresql://app:secret@db:5432" }
  }
}

variables {
  environment = "prod"
  production  = true
}

run "production_keeps_its_data" {
  assert {
    condition     = nubes_postgres.db.cluster_configuration.replicas == 3 && !nubes_postgres.db.delete_on_destroy
    error_message = "Production must be replicated, and survive a destroy."
  }
}

run "the_application_gets_its_database" {
  assert {
    condition     = nubes_http.app.json_env.DATABASE_URL == "postgresql://app:secret@db:5432"
    error_message = "DATABASE_URL must be the user's uri."
  }
}
