// Package ship makes the folder that a game's players get: one program with the
// game's files in it, and the licences of what it was built from.
package ship

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/carina-engine/carina/internal/cli"
	"github.com/carina-engine/carina/internal/pack"
)

// patience bounds a game's answer and its first tick.
const patience = 2 * time.Minute

// A Build is the order for one folder.
type Build struct {
	Dir     string // the game's folder
	Script  string // its entry, if the manifest names none
	Assigns cli.Pairs
	Out     string // by default, dist/ID-TARGET in Dir
	Target  string // "linux" or "windows"
	// Host is a program that runs the game on this machine, with Args before its flags.
	Host string
	Args []string
	// Program returns the program for Target, and the folder of its main package if
	// that is known. It is called last, since compiling may take minutes.
	Program func() (file, source string, err error)
	Scratch string // an empty folder
	Log     io.Writer
}

// Result is what was made.
type Result struct {
	Program string
	Size    int64    // the program's
	Files   []string // those that were packed, by their assigns
}

// Run changes the output folder only once all else has succeeded.
func (b Build) Run(ctx context.Context) (r Result, err error) {
	layout, err := b.layout(ctx)
	if err != nil {
		return r, err
	}
	if b.Out == "" {
		b.Out = filepath.Join(b.Dir, "dist", layout.ID+"-"+b.Target)
	}
	out, err := claim(b.Out)
	if err != nil {
		return r, err
	}
	archive, err := os.Create(filepath.Join(b.Scratch, "pack"))
	if err != nil {
		return r, err
	}
	defer archive.Close()
	if r.Files, err = collect(ctx, archive, layout, b.Script, b.Log); err != nil {
		return r, err
	}
	if err := b.try(ctx, archive); err != nil {
		return r, err
	}
	file, source, err := b.Program()
	if err != nil {
		return r, err
	}
	name := programName(layout.ID, b.Target)
	licences, err := notices(file, name, source, b.Log)
	if err != nil {
		return r, err
	}
	err = out.write(ctx, []output{
		{name, 0o777, func(w io.Writer) error { return assemble(w, file, archive) }},
		{noticesName, 0o666, text(licences)},
	})
	if err != nil {
		return r, err
	}
	r.Program = filepath.Join(b.Out, name)
	info, err := os.Stat(r.Program)
	if err == nil {
		r.Size = info.Size()
	}
	return r, err
}

func programName(id, target string) string {
	// A hidden file, or one that reads as a flag, would be hard to start.
	if id = strings.TrimLeft(id, ".- "); id == "" || strings.EqualFold(id, noticesName) {
		id = "game"
	}
	if target == "windows" {
		id += ".exe"
	}
	return id
}

// layout asks the game where its files are, which only a Go game's code may know.
func (b Build) layout(ctx context.Context) (layout cli.Layout, err error) {
	home, err := filepath.Abs(b.Dir)
	if err != nil {
		return layout, err
	}
	job, err := cli.NewJob(cli.LayoutJob, struct{}{})
	if err != nil {
		return layout, err
	}
	defer job.Remove()
	args := slices.Concat(b.Args, []string{job.Flag()})
	for _, assign := range b.Assigns {
		args = append(args, "--assign="+assign.Name+"="+assign.Value)
	}
	if err := b.start(ctx, b.Host, args, "", cli.HomeVariable+"="+home, cli.UserVariable+"="+job.User()); err != nil {
		return layout, fmt.Errorf("%s does not start, so nothing was built: %w", b.Dir, err)
	}
	if err := job.Answer(&layout); err != nil {
		return layout, fmt.Errorf("%s: %w; a Go game must end in Main", b.Dir, err)
	}
	return layout, nil
}

// try starts the packed game in a folder that has nothing else.
func (b Build) try(ctx context.Context, archive *os.File) error {
	dir := filepath.Join(b.Scratch, "trial")
	program := filepath.Join(dir, "game"+filepath.Ext(b.Host))
	if err := os.Mkdir(dir, 0o700); err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := create(program, 0o700, func(w io.Writer) error { return assemble(w, b.Host, archive) }); err != nil {
		return err
	}
	if err := b.start(ctx, program, []string{"--" + cli.CheckFlag}, dir, cli.UserVariable+"="+filepath.Join(dir, "user")); err != nil {
		return fmt.Errorf("the packed game fails its check (%w), so nothing was built; [build] exclude in %s leaves out scripts that it does not use", err, cli.ManifestName)
	}
	return nil
}

func (b Build) start(ctx context.Context, program string, args []string, dir string, env ...string) error {
	ctx, cancel := context.WithTimeoutCause(ctx, patience, fmt.Errorf("it did not end within %v", patience))
	defer cancel()
	command := exec.CommandContext(ctx, program, args...)
	command.Dir, command.Env, command.Stderr, command.WaitDelay = dir, append(os.Environ(), env...), b.Log, time.Second
	if err := command.Run(); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		return err
	}
	return nil
}

// assemble writes a program with a pack.
func assemble(w io.Writer, file string, archive *os.File) error {
	program, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	info, err := archive.Stat()
	if err != nil {
		return err
	}
	return pack.Attach(w, forPlayers(program), io.NewSectionReader(archive, 0, info.Size()), info.Size())
}
