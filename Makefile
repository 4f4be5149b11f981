# The text after each "##" is what `make help` prints.

.PHONY: help run test bench lint lint-js cross unit race debug api check-install run-packages test-packages
.NOTPARALLEL:

help: ## list these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-14s %s\n", $$1, $$2 }' Makefile

run: run-packages ## play the sample game, or draw it to a PNG if there is no display; ARGS adds flags
	@sh scripts/run.sh $(ARGS)

bench: run-packages ## measure the engine against its floors; ARGS adds flags
	go run ./cmd/carina bench $(ARGS)

# The checks spend most of a first run compiling, and the compiler much of that collecting garbage.
lint lint-js cross unit race debug: export GOGC = 400
lint lint-js cross unit race debug: export GOMEMLIMIT = 3GiB

# The property tests draw the same cases in every run. RAPID_SEED=0 draws new ones.
export RAPID_SEED ?= 1

test: lint lint-js cross unit race debug ## run all the checks below
	@echo "All checks passed."

lint: test-packages ## check Go code: gofmt and golangci-lint, with vet and the import rule
	@sh scripts/lint.sh

lint-js: test-packages ## check scripts: Biome and TypeScript
	@sh scripts/lint-js.sh

# Nothing runs these builds, so they skip the optimiser, which is half of the compiler's time.
CROSS = CGO_ENABLED=0 go build -gcflags='all=-N -l -dwarf=false'

cross: ## build without cgo for Linux and macOS on arm64
	GOOS=linux GOARCH=arm64 $(CROSS) ./...
	GOOS=darwin GOARCH=arm64 $(CROSS) . ./editor ./network/... ./gametest ./bench ./cmd/...

# The tests leave vet to the linter, since each run would analyse every dependency again.
unit: test-packages ## run the tests; those with a window start a virtual display
	sh scripts/with-gl41.sh go test -vet=off ./...

# These share memory between goroutines, or run on the workers. The detector slows whole games and
# software drawing too much for every check; RACE=./... takes them in too.
RACE = ./anim ./app ./asset ./audio/... ./debugdraw ./ecs ./files ./input ./internal/cluster \
	./internal/journal ./internal/tcl ./level ./model ./network ./network/dedicated ./network/internal/link \
	./particles ./physics/internal/sim ./remote/... ./render ./replay ./save ./scene ./scriptjs \
	./sprite ./systems ./video/...

race: test-packages ## run the short tests of concurrent code under the race detector
	sh scripts/with-gl41.sh go test -vet=off -race -gcflags=all=-dwarf=false -short $(RACE)

debug: test-packages ## run the core's tests with its extra checks on
	sh scripts/with-gl41.sh go test -vet=off -tags carina_debug ./ecs/... ./systems/... .

api: ## add what is new to the listings in api and to the reference
	CARINA_LIST_API=1 go test -vet=off -run AsListed ./internal/apilist ./internal/typings ./cmd/carina ./remote
	CARINA_PIN_NAMES=1 go test -vet=off -run SavedNames ./save
	go test -vet=off -run Reference ./internal/typings -update

check-install: run-packages ## install from git and from a module zip, and make and ship games with that
	sh scripts/check-install.sh

run-packages:
	@sh scripts/packages.sh run

test-packages:
	@sh scripts/packages.sh test
