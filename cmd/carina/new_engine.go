package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/carina-engine/carina/cmd/carina/internal/ship"
)

const engineModule = ship.EngineModule

// engineSource is what a new Go game builds on: a checkout, or else a version.
type engineSource struct{ dir, version string }

var (
	versionForm = regexp.MustCompile(`^v\d+\.\d+\.\d+(-[\w.-]+)?$`)
	moduleLine  = regexp.MustCompile(`(?m)^module ` + regexp.QuoteMeta(engineModule) + `\s*$`)
	requirement = regexp.MustCompile(`(?m)^(?:\t|require )(\S+ v\S+)`)
)

func findEngine(given string) (engineSource, error) {
	info, _ := debug.ReadBuildInfo()
	_, source, _, _ := runtime.Caller(0)
	return chooseEngine(given, info, filepath.Join(source, "..", "..", ".."))
}

// chooseEngine is given where this program's sources were when it was built.
func chooseEngine(given string, info *debug.BuildInfo, builtIn string) (engineSource, error) {
	switch {
	case given != "" && isCheckout(given):
		dir, err := filepath.Abs(given)
		return engineSource{dir: dir}, err
	case versionForm.MatchString(given):
		return engineSource{version: given}, nil
	case given != "":
		return engineSource{}, fmt.Errorf("--engine %s is neither a folder with the go.mod of %s nor a version such as v0.1.0", given, engineModule)
	// Only a downloaded module has a checksum. A checkout's version may be of a commit that exists nowhere else.
	case info != nil && info.Main.Sum != "":
		return engineSource{version: info.Main.Version}, nil
	case filepath.IsAbs(builtIn) && isCheckout(builtIn):
		return engineSource{dir: builtIn}, nil
	}
	return engineSource{}, errors.New("this carina was built from a checkout that it cannot find, and this needs the engine's sources; " +
		"clone them, and name that folder with --engine")
}

func isCheckout(dir string) bool {
	data, _ := os.ReadFile(filepath.Join(dir, "go.mod")) // without one it is none
	return moduleLine.Match(data)
}

// moduleFiles returns a game's go.mod and go.sum. Those for a checkout list all
// that it needs, so the game builds as it is.
func (e engineSource) moduleFiles(module string) (mod, sum []byte, err error) {
	const head = "module %s\n\ngo 1.26.0\n\nrequire " + engineModule + " %s\n"
	if e.dir == "" {
		return fmt.Appendf(nil, head, module, e.version), nil, nil
	}
	own, err := os.ReadFile(filepath.Join(e.dir, "go.mod"))
	if err != nil {
		return nil, nil, err
	}
	mod = fmt.Appendf(nil, head+"\nrequire (\n", module, "v0.0.0")
	for _, match := range requirement.FindAllSubmatch(own, -1) {
		mod = fmt.Appendf(mod, "\t%s // indirect\n", match[1])
	}
	sum, err = os.ReadFile(filepath.Join(e.dir, "go.sum"))
	return fmt.Appendf(mod, ")\n\nreplace %s => %q\n", engineModule, filepath.ToSlash(e.dir)), sum, err
}

// download completes the go.mod and go.sum of a game that names a version.
func (e engineSource) download(dir string) error {
	tidy := exec.Command("go", "mod", "tidy")
	tidy.Dir = dir
	if out, err := tidy.CombinedOutput(); err != nil {
		return fmt.Errorf(`the game's files were written, but go mod tidy could not get the engine at %s: %w
%s
The engine is not hosted. Run go mod tidy in %s with the settings that installed this command,
or point the game at a checkout first: go mod edit -replace %s=CHECKOUT`, e.version, err, strings.TrimSpace(string(out)), dir, engineModule)
	}
	return nil
}
