package ship

import (
	"bytes"
	"context"
	"debug/elf"
	"debug/pe"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"
)

// Mingw is the C compiler that builds for Windows on other systems.
const Mingw = "x86_64-w64-mingw32-gcc"

// InstallMingw says how to get it.
const InstallMingw = "install MinGW-w64: apt install gcc-mingw-w64-x86-64-win32, dnf install mingw64-gcc or brew install mingw-w64"

// Toolchain returns the environment in which Go builds for a target, or says what to install.
func Toolchain(target string) (env []string, err error) {
	if _, err := exec.LookPath("go"); err != nil {
		return nil, errors.New("a Go game, or a game for another system, needs the go command; see https://go.dev/dl/")
	}
	switch {
	case target == runtime.GOOS:
		return []string{"CGO_ENABLED=1", "GOOS=" + target, "GOARCH=" + runtime.GOARCH}, nil
	case target != "windows":
		return nil, fmt.Errorf("a game for %s must be built on %[1]s, such as in a container", target)
	}
	if _, err := exec.LookPath(Mingw); err != nil {
		return nil, fmt.Errorf("building for Windows needs the C compiler %s; %s", Mingw, InstallMingw)
	}
	return []string{"CGO_ENABLED=1", "GOOS=windows", "GOARCH=amd64", "CC=" + Mingw}, nil
}

// Compile builds a main package, as the go command finds it from dir, to a file. The
// program holds neither debugging data nor this machine's paths.
func Compile(ctx context.Context, target, dir, file string, log io.Writer, args ...string) error {
	env, err := Toolchain(target)
	if err != nil {
		return err
	}
	linking := "-ldflags=-s -w"
	if target == "windows" {
		linking += " -extldflags=-static" // some MinGWs would need their DLL for threads
	}
	build := exec.CommandContext(ctx, "go", append([]string{"build", "-trimpath", linking, "-o", file}, args...)...)
	build.Dir, build.Env, build.Stdout, build.Stderr = dir, append(os.Environ(), env...), log, log
	if runtime.GOOS != "windows" { // there it can only be killed
		build.Cancel, build.WaitDelay = func() error { return build.Process.Signal(os.Interrupt) }, 5*time.Second
	}
	if err := build.Run(); ctx.Err() != nil {
		return context.Cause(ctx)
	} else if err != nil {
		return fmt.Errorf("%s does not build for %s: %w", filepath.Clean(dir), target, err)
	}
	return nil
}

// forPlayers keeps a program for Windows from opening a console, and drops the
// debugging data of one for Linux. Go's stack traces need none of that.
func forPlayers(program []byte) []byte {
	if f, err := elf.NewFile(bytes.NewReader(program)); err == nil && f.Class == elf.ELFCLASS64 && f.Section(".debug_info") != nil {
		var end uint64
		for _, segment := range f.Progs {
			end = max(end, segment.Off+segment.Filesz)
		}
		const sectionsAt, countsAt = 0x28, 0x3c // e_shoff; e_shnum and e_shstrndx
		clear(program[sectionsAt:][:8])
		clear(program[countsAt:][:4])
		return program[:min(end, uint64(len(program)))]
	}
	if f, err := pe.NewFile(bytes.NewReader(program)); err == nil && f.OptionalHeader != nil && bytes.HasPrefix(program, []byte("MZ")) {
		const headerAt, subsystemAt = 0x3c, 4 + 20 + 68 // after the signature and the file header
		binary.LittleEndian.PutUint16(program[binary.LittleEndian.Uint32(program[headerAt:])+subsystemAt:], pe.IMAGE_SUBSYSTEM_WINDOWS_GUI)
	}
	return program
}
