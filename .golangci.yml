version: "2"

run:
  build-tags: [webkit2_41]
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - intrange
    - nolintlint
    - rowserrcheck
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    depguard:
      rules:
        wails:
          files: ["**/backend/**"]
          deny:
            - pkg: github.com/wailsapp
              desc: the troupe command must build without GTK
        gorm:
          files: ["!**/backend/store/**", "!$test"]
          deny:
            - pkg: gorm.io
              desc: only backend/store talks to the database
        # Imports point down. Each layer names all of Troupe that it may import.
        ground:
          files: ["**/backend/{about,locale,notify,plaintext,sandbox,wholefile,workflow}/**", "!$test"]
          <<: &layer { list-mode: lax, deny: [{ pkg: troupe/, desc: see the layers in docs/architecture.md }] }
          allow: [troupe/backend/plaintext]
        documents:
          files: ["**/backend/{engine,library,mask,schedule,textdiff}/**", "!$test"]
          <<: *layer
          allow: [troupe/backend/locale, troupe/backend/workflow]
        means:
          files: ["**/backend/{background,llm,script,workspace}/**", "!$test"]
          <<: *layer
          allow:
            [troupe/backend/llm, troupe/backend/plaintext, troupe/backend/sandbox, troupe/backend/script,
             troupe/backend/wholefile, troupe/backend/workflow, troupe/backend/workspace/ignore]
        tools:
          files: ["**/backend/tools/**", "!$test"]
          <<: *layer
          allow:
            [troupe/backend/about, troupe/backend/llm, troupe/backend/mask, troupe/backend/sandbox, troupe/backend/script,
             troupe/backend/workflow, troupe/backend/workspace]
        agent:
          files: ["**/backend/agent/**", "!$test"]
          <<: *layer
          allow:
            [troupe/backend/agent, troupe/backend/llm, troupe/backend/plaintext, troupe/backend/tools,
             troupe/backend/workflow]
        gate:
          files: ["**/backend/gate/**", "!$test"]
          <<: *layer
          allow:
            [troupe/backend/agent, troupe/backend/llm, troupe/backend/mask, troupe/backend/plaintext, troupe/backend/sandbox,
             troupe/backend/tools, troupe/backend/workflow, troupe/backend/workspace]
        team:
          files: ["**/backend/team/**", "!$test"]
          <<: *layer
          allow:
            [troupe/backend/agent, troupe/backend/gate, troupe/backend/llm, troupe/backend/plaintext, troupe/backend/tools,
             troupe/backend/workflow]
        nodes:
          files: ["**/backend/nodes/**", "!$test"]
          <<: *layer
          allow:
            [troupe/backend/agent, troupe/backend/engine, troupe/backend/gate, troupe/backend/library, troupe/backend/llm,
             troupe/backend/mask, troupe/backend/plaintext, troupe/backend/sandbox, troupe/backend/schedule,
             troupe/backend/script, troupe/backend/team, troupe/backend/tools, troupe/backend/workflow,
             troupe/backend/workspace]
        store:
          files: ["**/backend/store/**", "!$test"]
          <<: *layer
          allow:
            [troupe/backend/agent, troupe/backend/engine, troupe/backend/schedule, troupe/backend/team,
             troupe/backend/wholefile, troupe/backend/workflow]
        features:
          files: ["**/backend/{edit,importer,report,trial}/**", "!$test", "!**/importertest/**"]
          <<: *layer
          allow:
            [troupe/backend/engine, troupe/backend/nodes, troupe/backend/plaintext, troupe/backend/schedule,
             troupe/backend/script, troupe/backend/workflow, troupe/backend/workspace]
        records:
          files: ["**/backend/{compare,delivery,scheduler,timeline,usage}/**", "!$test"]
          <<: *layer
          allow:
            [troupe/backend/engine, troupe/backend/gate, troupe/backend/nodes, troupe/backend/plaintext,
             troupe/backend/report, troupe/backend/schedule, troupe/backend/store, troupe/backend/team,
             troupe/backend/textdiff, troupe/backend/workflow, troupe/backend/workspace]
        doors:
          files: ["**/backend/{cli,mcp,server}/**", "!$test"]
          <<: *layer
          allow:
            [troupe/backend/about, troupe/backend/llm, troupe/backend/mcp, troupe/backend/report, troupe/backend/schedule,
             troupe/backend/server, troupe/backend/service, troupe/backend/workflow, troupe/backend/workspace,
             troupe/frontend]
    nolintlint:
      require-explanation: true
      require-specific: true
    staticcheck:
      # Errors are sentences that users read (ST1005); the others ask for a comment on every name.
      checks: [all, -ST1000, -ST1005, -ST1020, -ST1021, -ST1022]
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
