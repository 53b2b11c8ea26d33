version: "2"
linters:
  default: standard
  disable: [govet] # CI runs go vet itself.
  enable: [bodyclose, depguard, errorlint, forbidigo, misspell, nolintlint, revive, unconvert]
  settings:
    misspell:
      locale: ""
    forbidigo:
      forbid:
        - {pattern: '^rapid\.(Check|MakeCheck)$', msg: "it draws a new seed on each run: call property.Check"}
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    depguard:
      # Imports run one way; docs/architecture.md has the layers.
      rules:
        hdfs-client:
          files: ["!**/internal/filesys/**"]
          deny:
            - {pkg: github.com/colinmarc/hdfs, desc: only filesys guards the HDFS client}
        command-line:
          files: ["!**/cmd/**"]
          deny:
            - {pkg: github.com/spf13/cobra, desc: users' programs must not carry the command line}
        below-workloads:
          files: ["!**/cmd/**", "!**/workloads/**", "!**/examples/**", "!**/bench/**", "!$test"]
          deny:
            - {pkg: example.com/tandem/workloads, desc: imports run one way}
        public-api-only:
          files: ["**/workloads/**", "**/examples/**", "!$test"]
          deny:
            - {pkg: example.com/tandem/internal, desc: workloads and examples use what users can}
        mapreduce:
          files: ["**/mapreduce/**", "!$test"]
          deny:
            - {pkg: example.com/tandem/cachedengine, desc: the engines don't import each other}
            - {pkg: example.com/tandem/compare, desc: imports run one way}
        cachedengine:
          files: ["**/cachedengine/**", "!$test"]
          deny:
            - {pkg: example.com/tandem/mapreduce, desc: the engines don't import each other}
            - {pkg: example.com/tandem/compare, desc: imports run one way}
        below-engines:
          files: ["**/jobtracker/**", "**/tasktracker/**", "**/hdfsio/**", "**/internal/filesys/**", "**/configs/**", "**/formats/**", "!$test"]
          deny:
            - {pkg: example.com/tandem$, desc: imports run one way}
            - {pkg: example.com/tandem/mapreduce, desc: the trackers know neither engine}
            - {pkg: example.com/tandem/cachedengine, desc: the trackers know neither engine}
            - {pkg: example.com/tandem/compare, desc: imports run one way}
  exclusions:
    rules:
      # A deferred Close or Remove of something already read has no error worth having.
      - {linters: [errcheck], source: '^\s*defer .*(Close|Remove|RemoveAll)\('}
formatters:
  enable: [gofmt]
