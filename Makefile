# Every target installs the tools that it needs into .tools; scripts/tool.sh pins their versions.
SHELL := bash
.SHELLFLAGS := -euo pipefail -c
.DEFAULT_GOAL := build
.PHONY: help build test test-race test-peers bench cross lint demo docs docs-check site schema testacc publish clean

# Flags for go test, such as -race or -run=TestName.
TESTFLAGS ?=
PACKAGES ?= ./...
BENCH ?= .
ALLOW_BREAKING ?= false

# Only testacc may leave loopback, whatever the shell has set for other providers.
unexport TF_ACC
export CHECKPOINT_DISABLE := 1
export NO_MKDOCS_2_WARNING := 1
export AWS_EC2_METADATA_DISABLED := true
# The linter caches findings with absolute paths, so a shared cache would report those of another checkout.
export GOLANGCI_LINT_CACHE := $(CURDIR)/.tools/golangci-lint-cache
# Everything is built as a release is, since each other setting would compile all dependencies again.
export GOFLAGS := $(shell go env GOFLAGS) -trimpath
export CGO_ENABLED := 0

# $(call find,VARIABLE,TOOL) exports the tool's path, unless the variable is set.
find = $(1)=$${$(1):-$$(scripts/tool.sh $(2))}; export $(1);
run = tool=$$(scripts/tool.sh $(1)); "$$tool"
# The race detector needs cgo. Vetting is left to lint, which runs every check of it.
go_test = $(call find,NUBES_TEST_CLIS,clis) NUBES_TEST_BIN="$(CURDIR)/bin" $(if $(filter -race,$(TESTFLAGS)),CGO_ENABLED=1) \
	go test -count=1 -timeout=30m -vet=off
# The CLIs on PATH may lack what the long suites and the benchmarks need, so these get the pinned ones.
with_peers = $(call find,NUBES_PEERS,peers) $(call find,NUBES_SERVERS,servers) $(call find,NUBES_TEST_CLIS,both)
docs_tool = $(call find,TERRAFORM,terraform) $(call find,TFPLUGINDOCS,tfplugindocs) \
	go run ./tools/docs -terraform "$$TERRAFORM" -tfplugindocs "$$TFPLUGINDOCS"
# Quicker, for programs that are only compiled to see that they do.
unoptimised = -gcflags='all=-N -l -dwarf=false'
peers_packages = $(sort $(dir $(shell grep -rlE --include='*_test.go' --exclude-dir='.?*' '^//go:build.*peers' .)))

help: ## List the targets
	@grep -E '^[a-z-]+:.*## ' Makefile | awk -F ':.*## ' '{ printf "%-12s %s\n", $$1, $$2 }'

build: ## Build bin/nubes and bin/terraform-provider-nubes
	go build -ldflags='-s -w' -o bin/ ./cmd/...

demo: build ## Take examples/demo through its whole life on the sandbox
	@clis=$$(scripts/tool.sh clis); examples/demo/run.sh "$${clis%%:*}"

test: build ## Run the tests, through tofu and terraform
	$(go_test) $(TESTFLAGS) $(PACKAGES)

# The race detector makes a test ten times slower, and sees nothing of the programs that most other tests start.
concurrent = ./internal/deck/... ./internal/lifecycle/... ./internal/plugin ./internal/sandbox ./internal/secret \
	./internal/scan/discover ./internal/tosca/deploy ./internal/tosca/runner

test-race: ## Run the tests of the concurrent packages under the race detector (needs a C compiler)
	$(MAKE) test TESTFLAGS=-race PACKAGES='$(concurrent)'

test-peers: build ## Run the long suites: other providers, an AWS emulator, OpenStack, SSH, releases (needs micromamba)
	$(with_peers) $(go_test) -tags=peers -run='^TestPeers' $(TESTFLAGS) \
		$(if $(filter ./...,$(PACKAGES)),$(peers_packages),$(PACKAGES))

testacc: build ## Try the provider on the stand at NUBES_API_ENDPOINT; it makes and deletes dummy instances
	@: "$${NUBES_API_ENDPOINT:?name the stand; see docs/guides/acceptance.md}"
	export TF_ACC=1; $(go_test) -timeout=3h -v -run='^TestAcc' $(TESTFLAGS) ./test/acceptance

bench: build ## Run the benchmarks that match BENCH (needs micromamba)
	$(with_peers) $(go_test) -tags=peers -p=1 -run='^$$' -bench='$(BENCH)' -benchmem $(TESTFLAGS) $(PACKAGES)

cross: ## Compile both programs for Windows and macOS
	GOOS=windows GOARCH=amd64 go build $(unoptimised) ./cmd/...
	GOOS=darwin GOARCH=arm64 go build $(unoptimised) ./cmd/...

lint: ## Run golangci-lint, go vet and actionlint
	$(call run,golangci-lint) run --allow-parallel-runners ./...
	go vet -tags=peers,examples ./...
	$(call run,actionlint) .github/workflows/*.yml

# Builds that ran side by side would each compile the packages that they share.
publish: ## Release the current tag: sign it with GPG_FINGERPRINT, upload it to PUBLISH_TO
	@: "$${GPG_FINGERPRINT:?name the signing key}" "$${PUBLISH_TO:?name s3://BUCKET or a folder}"
	$(MAKE) site
	$(call run,goreleaser) release --clean --parallelism=1
	gpg --armor --export "$$GPG_FINGERPRINT" >dist/signing-key.asc
	go run ./tools/publish -dist dist -key dist/signing-key.asc -site site -to "$$PUBLISH_TO"

docs: build ## Write the reference pages in docs/
	@$(docs_tool)

docs-check: build ## Fail if a reference page is stale, or if an example or a guide does not work on the sandbox (needs micromamba)
	@$(docs_tool) -check
	$(MAKE) site
	$(call find,NUBES_TEST_CLIS,both) $(go_test) -tags=examples $(TESTFLAGS) ./tools/docs

schema: ## Record the schema that later changes must not break
	go run ./tools/schema -allow-breaking=$(ALLOW_BREAKING)

site: ## Build the documentation site into site/
	$(call run,mkdocs) build --strict

clean: ## Remove what the build made, but not the tools
	rm -rf bin dist site
