# The keys are described in hints.go.
source: terraform.local/nubes/nubes
names: ["{resource_name}"]
# A parameter that is left out takes the cloud's default at creation, which may well be true.
keep_zeros: true
