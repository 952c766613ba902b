version: "2"

run:
  build-tags: [peers, examples]
  timeout: 15m

linters:
  default: standard
  enable:
    - asasalint
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - exptostd
    - gocheckcompilerdirectives
    - gocritic
    - intrange
    - makezero
    - misspell
    - modernize
    - nilnesserr
    - nolintlint
    - reassign
    - revive
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    depguard:
      # Imports point down the table of packages in docs/guides/architecture.md. Each rule names packages and, after
      # a "!", the only folders that may import them, so a new package starts at the bottom. A "$" ends an exact name.
      rules:
        cli:
          files: ["**/internal/**", "!$test", "!**/internal/cli/**"]
          deny:
            - { pkg: terraform.local/nubes/internal/cli, desc: imports point down }
        command-groups:
          files: ["**/internal/cli/*/**", "!$test"]
          list-mode: lax
          allow: [terraform.local/nubes/internal/cli/cmdutil]
          deny:
            - { pkg: terraform.local/nubes/internal/cli, desc: command groups share only cmdutil }
        provider:
          files: ["**/internal/**", "!$test", "!**/internal/{cli,provider}/**"]
          deny:
            - { pkg: terraform.local/nubes/internal/provider, desc: imports point down }
        tosca:
          files: ["**/internal/**", "!$test", "!**/internal/{cli,provider,tosca}/**"]
          deny:
            - { pkg: terraform.local/nubes/internal/tosca, desc: imports point down }
        scan:
          files: ["**/internal/**", "!$test", "!**/internal/{cli,provider,tosca,scan}/**"]
          deny:
            - { pkg: terraform.local/nubes/internal/scan, desc: imports point down }
        doctor:
          files: ["**/internal/**", "!$test", "!**/internal/{cli,provider,tosca,scan,doctor}/**"]
          deny:
            - { pkg: terraform.local/nubes/internal/doctor, desc: imports point down }
        catalog-tools:
          files: ["**/internal/**", "!$test", "!**/internal/{cli,provider,tosca,scan,doctor,catalogdiff,example,specsync}/**"]
          deny:
            - { pkg: terraform.local/nubes/internal/catalogdiff, desc: imports point down }
            - { pkg: terraform.local/nubes/internal/example, desc: imports point down }
            - { pkg: terraform.local/nubes/internal/specsync, desc: imports point down }
        lifecycle:
          files: ["**/internal/**", "!$test", "!**/internal/{cli,provider,tosca,scan,doctor,catalogdiff,example,specsync,lifecycle}/**"]
          deny:
            - { pkg: terraform.local/nubes/internal/lifecycle, desc: imports point down }
        plan:
          files: ["**/internal/**", "!$test", "!**/internal/{cli,provider,tosca,scan,doctor,catalogdiff,example,specsync,lifecycle,plan}/**"]
          deny:
            - { pkg: terraform.local/nubes/internal/plan, desc: imports point down }
        catalog:
          files: ["**/internal/**", "!$test", "!**/internal/{cli,provider,tosca,scan,doctor,catalogdiff,example,specsync,lifecycle,plan,catalog}/**"]
          deny:
            - { pkg: terraform.local/nubes/internal/catalog$, desc: imports point down }
        front-ends:
          files: ["**/internal/provider/**", "**/internal/tosca/nubes/**", "**/internal/cli/instancecmd/**", "!$test"]
          deny:
            - { pkg: terraform.local/nubes/internal/deck, desc: a front end reaches the cloud through the engine }
            - { pkg: net/http, desc: a front end reaches the cloud through the engine }
        scan-stages:
          files: ["**/internal/scan/*/**", "!$test"]
          deny:
            - { pkg: terraform.local/nubes/internal/scan$, desc: scan calls its stages }
        job:
          files: ["**/internal/lifecycle/job/**", "!$test"]
          deny:
            - { pkg: terraform.local/nubes/internal/lifecycle$, desc: the engine calls jobs }
        journal:
          files: ["**/internal/lifecycle/journal/**", "!$test"]
          deny:
            - { pkg: terraform.local/nubes/internal/lifecycle, desc: the engine and its jobs call the journal }
        # The rules below name all that a folder may import from internal.
        pure-plan:
          files: ["**/internal/plan/**", "!$test"]
          list-mode: lax
          allow:
            - terraform.local/nubes/internal/catalog$
            - terraform.local/nubes/internal/plan
            - terraform.local/nubes/internal/secret
            - terraform.local/nubes/internal/spec$
            - terraform.local/nubes/internal/suggest
            - terraform.local/nubes/internal/version
            - terraform.local/nubes/internal/yamlfile
          deny:
            - { pkg: terraform.local/nubes/internal, desc: plan does no I/O }
            - { pkg: io/fs, desc: plan does no I/O }
            - { pkg: io/ioutil, desc: plan does no I/O }
            - { pkg: net$, desc: plan does no I/O }
            - { pkg: net/http, desc: plan does no I/O }
            - { pkg: os, desc: plan does no I/O }
            - { pkg: syscall, desc: plan does no I/O }
        clients:
          files: ["**/internal/{catalog,deck,plugin,sandbox}/**", "!$test"]
          list-mode: lax
          allow:
            - terraform.local/nubes/internal/deck/trace
            - terraform.local/nubes/internal/secret
            - terraform.local/nubes/internal/spec$
            - terraform.local/nubes/internal/suggest
            - terraform.local/nubes/internal/textfile
            - terraform.local/nubes/internal/version
            - terraform.local/nubes/internal/yamlfile
          deny:
            - { pkg: terraform.local/nubes/internal, desc: the sandbox and our clients know nothing of each other }
        formats-and-tfcli:
          files: ["**/internal/{spec,tfcli,tffile}/**", "!$test"]
          list-mode: lax
          allow:
            - terraform.local/nubes/internal/secret
            - terraform.local/nubes/internal/suggest
            - terraform.local/nubes/internal/textfile
            - terraform.local/nubes/internal/version
            - terraform.local/nubes/internal/yamlfile
          deny:
            - { pkg: terraform.local/nubes/internal, desc: imports point down }
        text:
          files: ["**/internal/{secret,yamlfile}/**", "!$test"]
          list-mode: lax
          allow:
            - terraform.local/nubes/internal/secret
            - terraform.local/nubes/internal/suggest
            - terraform.local/nubes/internal/textfile
          deny:
            - { pkg: terraform.local/nubes/internal, desc: imports point down }
        leaves:
          files: ["**/internal/{suggest,textfile,version}/**", "!$test"]
          list-mode: lax
          deny:
            - { pkg: terraform.local/nubes/internal, desc: imports point down }
    gocritic:
      # A call made for its effect gets a line of its own.
      enabled-checks: [initClause]
    errcheck:
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    nolintlint:
      require-explanation: true
      require-specific: true
    staticcheck:
      # Comments are written where they add something, and Terraform's messages are whole sentences.
      checks: [all, -ST1000, -ST1005, -ST1020, -ST1021, -ST1022]
  exclusions:
    presets: [comments, std-error-handling]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [terraform.local/nubes]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
