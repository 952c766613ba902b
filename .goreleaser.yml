# GoReleaser builds and signs; tools/publish uploads. `make publish` runs both.
version: 2
project_name: terraform-provider-nubes

builds:
  - &build
    id: provider
    main: ./cmd/terraform-provider-nubes
    binary: terraform-provider-nubes
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: ["-s -w -X terraform.local/nubes/internal/version.Number={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64, windows_amd64, windows_arm64]
  - <<: *build
    id: registry
    binary: terraform-provider-nubes_v{{ .Version }}
  - <<: *build
    id: nubes
    main: ./cmd/nubes
    binary: nubes

archives:
  # For the CLIs, named as a registry expects.
  - id: registry
    ids: [registry]
    formats: [zip]
    name_template: "{{ .ProjectName }}_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    files:
      - src: LICENSE
        info: &dated
          mtime: "{{ .CommitDate }}"
  # For people: both programs side by side, as `nubes install` expects, and all that the README refers to.
  - id: bundle
    ids: [nubes, provider]
    formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    name_template: "nubes_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    wrap_in_directory: true
    files:
      - src: LICENSE
        info: *dated
      - src: README*
        info: *dated
      - src: CHANGELOG.md
        info: *dated
      - src: docs
        info: *dated
      - src: examples
        info: *dated

checksum:
  name_template: "{{ .ProjectName }}_{{ .Version }}_SHA256SUMS"
  extra_files:
    - glob: terraform-registry-manifest.json
      name_template: "{{ .ProjectName }}_{{ .Version }}_manifest.json"

signs:
  - artifacts: checksum
    args: [--batch, --local-user, "{{ .Env.GPG_FINGERPRINT }}", --output, "${signature}", --detach-sign, "${artifact}"]

changelog:
  disable: true

release:
  disable: true
