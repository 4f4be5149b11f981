version: "2"

run:
  timeout: 30m

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable:
    - gofmt

linters:
  default: standard
  enable:
    - bidichk
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocheckcompilerdirectives
    - gocritic
    - godox
    - misspell
    - nolintlint
    - revive
    - unconvert
    - usestdlibvars
    - wastedassign

  exclusions:
    generated: lax
    presets:
      - std-error-handling
    rules:
      # Tests may build on any layer.
      - path: _test\.go$
        linters: [depguard]
      # Tables of what people type have spaces in their keys.
      - path: _test\.go$
        text: "^mapKey"
        linters: [gocritic]
      # !(a < b) is deliberate where a NaN must fail the test.
      - text: "^QF1001"
        linters: [staticcheck]

  settings:
    gocritic:
      disabled-checks:
        - ifElseChain
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: blank-imports
        - name: context-as-argument
        - name: dot-imports
        - name: error-naming
        - name: error-return
        - name: error-strings
        - name: errorf
        - name: exported
          arguments: [disable-stuttering-check]
        - name: increment-decrement
        - name: indent-error-flow
        - name: package-comments
        - name: range
        - name: receiver-naming
        - name: superfluous-else
        - name: time-naming
        - name: unexported-return
        - name: unreachable-code
        - name: var-declaration
        - name: var-naming
    unconvert:
      # Keep float32(b*c): the conversion forbids a fused multiply-add.
      fast-math: false

    # The import rule: imports point down the layers, never up. Each of the
    # first rules names a layer's packages, and bars them from every file that
    # is not in that layer or above it. A package that no rule names is a leaf.
    depguard:
      rules:
        programs:
          list-mode: lax
          files:
            - &not-programs "!${config-path}/{cmd,games,examples}/**"
          deny:
            - {pkg: "github.com/carina-engine/carina/cmd", desc: &programs "it is in the program layer, and imports point down the layers"}
            - {pkg: "github.com/carina-engine/carina/games", desc: *programs}
            - {pkg: "github.com/carina-engine/carina/examples", desc: *programs}
        assembly:
          list-mode: lax
          files:
            - *not-programs
            - &not-root "!${config-path}/*.go"
            - &not-assembly "!${config-path}/{bench,gametest,internal/scripttest,internal/repl,internal/cli,internal/profile,internal/soak,internal/suite}/**"
          deny:
            - {pkg: "github.com/carina-engine/carina$", desc: &assembly "it is in the assembly layer, and imports point down the layers"}
            - {pkg: "github.com/carina-engine/carina/bench", desc: *assembly}
            - {pkg: "github.com/carina-engine/carina/internal/cli", desc: *assembly}
            - {pkg: "github.com/carina-engine/carina/internal/profile", desc: *assembly}
            - {pkg: "github.com/carina-engine/carina/internal/repl", desc: *assembly}
            - {pkg: "github.com/carina-engine/carina/internal/soak", desc: *assembly}
            - {pkg: "github.com/carina-engine/carina/internal/suite", desc: *assembly}
        front-ends:
          list-mode: lax
          files:
            - *not-programs
            - *not-root
            - *not-assembly
            - &not-front-ends "!${config-path}/{scriptjs,console,nebula,remote,editor,save,replay,level,network,internal/cmdline,internal/typings,internal/inside/consolex,internal/inside/levelx,internal/inside/scriptjsx}/**"
          deny:
            - {pkg: "github.com/carina-engine/carina/scriptjs", desc: &front-ends "it is in the front end layer, and imports point down the layers"}
            - {pkg: "github.com/carina-engine/carina/console", desc: *front-ends}
            - {pkg: "github.com/carina-engine/carina/nebula", desc: *front-ends}
            - {pkg: "github.com/carina-engine/carina/remote", desc: *front-ends}
            - {pkg: "github.com/carina-engine/carina/editor", desc: *front-ends}
            - {pkg: "github.com/carina-engine/carina/save", desc: *front-ends}
            - {pkg: "github.com/carina-engine/carina/replay", desc: *front-ends}
            - {pkg: "github.com/carina-engine/carina/level", desc: *front-ends}
            - {pkg: "github.com/carina-engine/carina/network", desc: *front-ends}
        devices:
          list-mode: lax
          files:
            - *not-programs
            - *not-root
            - *not-assembly
            - *not-front-ends
            - &not-devices "!${config-path}/{window,render/opengl,audio/device,internal/glbackend}/**"
          deny:
            - {pkg: "github.com/carina-engine/carina/window", desc: &devices "it is in the device layer, and imports point down the layers"}
            - {pkg: "github.com/carina-engine/carina/render/opengl", desc: *devices}
            - {pkg: "github.com/carina-engine/carina/audio/device", desc: *devices}
            - {pkg: "github.com/carina-engine/carina/internal/glbackend", desc: *devices}
        composites:
          list-mode: lax
          files:
            - *not-programs
            - *not-root
            - *not-assembly
            - *not-front-ends
            - *not-devices
            - &not-composites "!${config-path}/{model,camera,gui,video,ai,internal/inside/guix}/**"
          deny:
            - {pkg: "github.com/carina-engine/carina/model", desc: &composites "it is in the composite layer, and imports point down the layers"}
            - {pkg: "github.com/carina-engine/carina/camera", desc: *composites}
            - {pkg: "github.com/carina-engine/carina/gui", desc: *composites}
            - {pkg: "github.com/carina-engine/carina/video", desc: *composites}
            - {pkg: "github.com/carina-engine/carina/ai", desc: *composites}
        features:
          list-mode: lax
          files:
            - *not-programs
            - *not-root
            - *not-assembly
            - *not-front-ends
            - *not-devices
            - *not-composites
            - &not-features "!${config-path}/{input,render,tween,keyframes,internal/drive,anim,particles,sprite,audio,physics,files,prefs,locale,variables,internal/inside/filesx,internal/inside/inputx,internal/inside/physicsx}/**"
          deny:
            - {pkg: "github.com/carina-engine/carina/input", desc: &features "it is in the feature layer, and imports point down the layers"}
            - {pkg: "github.com/carina-engine/carina/render", desc: *features}
            - {pkg: "github.com/carina-engine/carina/anim", desc: *features}
            - {pkg: "github.com/carina-engine/carina/particles", desc: *features}
            - {pkg: "github.com/carina-engine/carina/sprite", desc: *features}
            - {pkg: "github.com/carina-engine/carina/audio", desc: *features}
            - {pkg: "github.com/carina-engine/carina/physics", desc: *features}
            - {pkg: "github.com/carina-engine/carina/files", desc: *features}
            - {pkg: "github.com/carina-engine/carina/tween", desc: *features}
            - {pkg: "github.com/carina-engine/carina/keyframes", desc: *features}
            - {pkg: "github.com/carina-engine/carina/prefs", desc: *features}
            - {pkg: "github.com/carina-engine/carina/locale", desc: *features}
            - {pkg: "github.com/carina-engine/carina/variables", desc: *features}
        frame:
          list-mode: lax
          files:
            - *not-programs
            - *not-root
            - *not-assembly
            - *not-front-ends
            - *not-devices
            - *not-composites
            - *not-features
            - &not-frame "!${config-path}/{app,scene,internal/editing/launch}/**"
          deny:
            - {pkg: "github.com/carina-engine/carina/app", desc: &frame "it is in the frame layer, and imports point down the layers"}
            - {pkg: "github.com/carina-engine/carina/scene", desc: *frame}
        core:
          list-mode: lax
          files:
            - *not-programs
            - *not-root
            - *not-assembly
            - *not-front-ends
            - *not-devices
            - *not-composites
            - *not-features
            - *not-frame
            - &not-core "!${config-path}/{registry,systems,snapshot,asset,debugdraw,internal/journal,internal/meshes,internal/messages,internal/heights,internal/solids,internal/shown,internal/soundtrack,internal/materials,internal/pick,internal/preview,internal/editing,internal/stage,internal/hurry,internal/textures,internal/drawlist,internal/sky,internal/shapes,internal/overlay,internal/inside/ecsx,internal/inside/registryx,internal/inside/snapshotx,internal/inside/systemsx}/**"
          deny:
            - {pkg: "github.com/carina-engine/carina/registry", desc: &core "it is in the core layer, and imports point down the layers"}
            - {pkg: "github.com/carina-engine/carina/systems", desc: *core}
            - {pkg: "github.com/carina-engine/carina/snapshot", desc: *core}
            - {pkg: "github.com/carina-engine/carina/asset", desc: *core}
            - {pkg: "github.com/carina-engine/carina/debugdraw", desc: *core}
        storage:
          list-mode: lax
          files:
            - *not-programs
            - *not-root
            - *not-assembly
            - *not-front-ends
            - *not-devices
            - *not-composites
            - *not-features
            - *not-frame
            - *not-core
            - "!${config-path}/ecs/**"
          deny:
            - {pkg: "github.com/carina-engine/carina/ecs", desc: "it is in the storage layer, and imports point down the layers"}

        ecs-stands-alone:
          list-mode: strict
          files:
            - "${config-path}/ecs/**"
          allow:
            - $gostd
            - github.com/carina-engine/carina/ecs
            - github.com/carina-engine/carina/internal/inside$
        public-api:
          list-mode: lax
          files:
            - "${config-path}/{games,examples}/**"
          deny:
            - {pkg: "github.com/carina-engine/carina/internal/", desc: &public-api "programs use only the public API"}
        # The command also shares a game's flags, and runs the engine's own suite.
        command:
          list-mode: lax
          files:
            - "${config-path}/cmd/**"
          allow:
            - github.com/carina-engine/carina/internal/cli
            - github.com/carina-engine/carina/internal/editing
            - github.com/carina-engine/carina/internal/inside
            - github.com/carina-engine/carina/internal/pack
            - github.com/carina-engine/carina/internal/profile
            - github.com/carina-engine/carina/internal/repl
            - github.com/carina-engine/carina/internal/scripttest
            - github.com/carina-engine/carina/internal/soak
            - github.com/carina-engine/carina/internal/suggest
            - github.com/carina-engine/carina/internal/suite
          deny:
            - {pkg: "github.com/carina-engine/carina/internal/", desc: *public-api}
        lean-root:
          list-mode: lax
          files:
            - "${config-path}/*.go"
            - "${config-path}/internal/{cli,repl}/**"
          deny:
            - {pkg: "github.com/carina-engine/carina/editor", desc: &lean-root "every game links the root package, so a game imports this itself"}
            - {pkg: "github.com/carina-engine/carina/network", desc: *lean-root}
        device-libraries:
          list-mode: lax
          files:
            - *not-devices
            - "!${config-path}/internal/suite/**"
          deny:
            - {pkg: "C$", desc: &device-libraries "only the device packages use cgo or a device"}
            - {pkg: "github.com/ebitengine/oto/", desc: *device-libraries}
            - {pkg: "github.com/ebitengine/purego", desc: *device-libraries}
            - {pkg: "github.com/go-gl/gl/", desc: *device-libraries}
            - {pkg: "github.com/go-gl/glfw/", desc: *device-libraries}
        scripts-know-no-feature:
          list-mode: lax
          files:
            - "${config-path}/scriptjs/**"
          deny:
            - {pkg: "github.com/carina-engine/carina/ai", desc: &scripts-know-no-feature "scriptjs reaches features through the registry"}
            - {pkg: "github.com/carina-engine/carina/anim", desc: *scripts-know-no-feature}
            - {pkg: "github.com/carina-engine/carina/audio", desc: *scripts-know-no-feature}
            - {pkg: "github.com/carina-engine/carina/camera", desc: *scripts-know-no-feature}
            - {pkg: "github.com/carina-engine/carina/gui", desc: *scripts-know-no-feature}
            - {pkg: "github.com/carina-engine/carina/input", desc: *scripts-know-no-feature}
            - {pkg: "github.com/carina-engine/carina/model", desc: *scripts-know-no-feature}
            - {pkg: "github.com/carina-engine/carina/particles", desc: *scripts-know-no-feature}
            - {pkg: "github.com/carina-engine/carina/physics", desc: *scripts-know-no-feature}
            - {pkg: "github.com/carina-engine/carina/render", desc: *scripts-know-no-feature}
            - {pkg: "github.com/carina-engine/carina/sprite", desc: *scripts-know-no-feature}
            - {pkg: "github.com/carina-engine/carina/video", desc: *scripts-know-no-feature}
            - {pkg: "github.com/carina-engine/carina/window", desc: *scripts-know-no-feature}
        features-know-no-script:
          list-mode: lax
          files:
            - *not-root
            - *not-assembly
            - *not-front-ends
          deny:
            - {pkg: "github.com/dop251/goja", desc: &features-know-no-script "a feature reaches scripts through the registry"}
            - {pkg: "github.com/evanw/esbuild", desc: *features-know-no-script}
