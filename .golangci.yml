version: "2"
linters:
  default: standard
  enable:
    - depguard
    - errorlint
    - misspell
    - unconvert
  settings:
    errcheck:
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    depguard:
      # Imports run one way: zones, weights, loaders, index, query, the root, then the rest.
      rules:
        zones:
          list-mode: lax
          files: ["**/zones/*.go", "!$test"]
          allow: [github.com/zonalsearch/zonal/internal]
          deny: &project
            - pkg: github.com/zonalsearch/zonal
              desc: imports run one way; see docs/architecture.md
        weights:
          list-mode: lax
          files: ["**/weights/*.go", "!$test"]
          allow: [github.com/zonalsearch/zonal/internal]
          deny: *project
        loaders:
          list-mode: lax
          files: ["**/loaders/*.go", "!$test"]
          allow: [github.com/zonalsearch/zonal/internal, github.com/zonalsearch/zonal/zones]
          deny: *project
        index:
          list-mode: lax
          files: ["**/index/*.go", "!$test"]
          allow:
            - github.com/zonalsearch/zonal/internal
            - github.com/zonalsearch/zonal/zones
            - github.com/zonalsearch/zonal/weights
            - github.com/zonalsearch/zonal/loaders
          deny: *project
        query:
          list-mode: lax
          files: ["**/query/*.go", "!$test"]
          allow:
            - github.com/zonalsearch/zonal/internal
            - github.com/zonalsearch/zonal/zones
            - github.com/zonalsearch/zonal/weights
            - github.com/zonalsearch/zonal/index
          deny: *project
formatters:
  enable:
    - gofmt
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
