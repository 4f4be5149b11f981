// Package cli holds what the carina command and a Go game's Main share: the
// flags of a run, and the meaning of exit statuses.
package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/profile"
	"github.com/carina-engine/carina/internal/suggest"
	"github.com/carina-engine/carina/remote"
)

// MaxSide is the most pixels along one side of the picture.
const MaxSide = drawlist.MaxTextureSide

// EditGame is the value of --edit without a file.
const EditGame = "."

// EditorPackage is what a game imports to have --edit.
const EditorPackage = "github.com/carina-engine/carina/editor"

const mostWorkers = 1024

// Run holds the flags of a game's run.
type Run struct {
	Headless, Offscreen  bool
	Frames, Workers      int
	Size                 Size
	Seed                 uint64
	SeedGiven            bool
	Screenshot, AudioOut string
	Remote               string // the address to listen on; empty for none
	Edit                 string // the file to open in the editor, or [EditGame]; empty to play
	Load, Save           string
	Hash, Profile, Bench bool
	Interpret, Surround  bool
	Record, Replay       string
	CheckEvery, History  int
	Assigns, Settings    Pairs
	Benchmark            profile.Options
	Job                  string // the folder of a [Job]
	Console              bool   // open a console in place of playing
	ConsoleScript        string
	Version, Check       bool // only in a shipped game
	// Drive, if not nil, runs the frames of the game that has opened.
	Drive func(ctx context.Context) error

	run, benchmark *pflag.FlagSet
}

// NewRun returns the flags at their defaults.
func NewRun() *Run {
	r := &Run{run: NewFlagSet(), benchmark: NewFlagSet()}
	f := r.run
	f.BoolVar(&r.Headless, "headless", false, "run without graphics or devices")
	f.BoolVar(&r.Offscreen, "offscreen", false, "draw without a window or a display")
	f.IntVar(&r.Frames, "frames", 0, "run `N` frames of one tick each, unpaced, then end")
	f.Var(&r.Size, "size", "the picture's size in pixels, as `WxH`")
	f.Uint64Var(&r.Seed, "seed", 0, "seed the simulation's random numbers with `N`")
	f.IntVar(&r.Workers, "workers", 0, "run systems on `N` threads (default: one for each CPU)")
	f.StringVar(&r.Screenshot, "screenshot", "", "write the last frame to `FILE.png`")
	f.StringVar(&r.AudioOut, "audio-out", "", "write the sound to `FILE.wav` instead of playing it")
	f.BoolVar(&r.Surround, "surround", false, "write 5.1 surround sound to --audio-out")
	f.StringVar(&r.Load, "load", "", "load the saved game `SLOT` or FILE.save before the first tick")
	f.StringVar(&r.Save, "save-as", "", "save the game to `SLOT` or FILE.save at the end")
	f.BoolVar(&r.Hash, "hash", false, "print the hash of the final state")
	f.BoolVar(&r.Profile, "profile", false, "print each system's time at the end")
	f.StringVar(&r.Record, "record", "", "write the run's input to `FILE`, for --replay")
	f.StringVar(&r.Replay, "replay", "", "repeat the run that `FILE` recorded; unpaced without a window")
	f.IntVar(&r.CheckEvery, "check-every", 0, "record a hash every `N` ticks (default: as often as is cheap)")
	f.IntVar(&r.History, "history", 0, "keep `MB` megabytes of snapshots to rewind through")
	f.BoolVar(&r.Interpret, "interpret", false, "run script systems in the interpreter, without compiling them")
	f.StringVar(&r.Edit, "edit", "", "open the editor in place of playing, perhaps with a `FILE`")
	f.Lookup("edit").NoOptDefVal = EditGame
	AddRemoteFlag(f, &r.Remote)
	AddAssignFlag(f, &r.Assigns)
	f.Var(&r.Settings, "set", "give a script's setting a value, as `NAME=VALUE` (repeatable)")
	r.benchmark.BoolVar(&r.Bench, "bench", false, "measure the game system by system")
	f.StringVar(&r.Job, JobFlag, "", "do the job in `DIR` for the carina command")
	f.Lookup(JobFlag).Hidden = true
	f.StringVar(&r.ConsoleScript, ConsoleFlag, "", "open a console for the carina command, and run `SCRIPT` if it is not empty")
	f.Lookup(ConsoleFlag).Hidden = true
	r.Benchmark.AddFlags(r.benchmark)
	return r
}

// NewFlagSet returns an empty set that prints nothing and keeps its order.
func NewFlagSet() *pflag.FlagSet {
	f := pflag.NewFlagSet("", pflag.ContinueOnError)
	f.SortFlags, f.Usage = false, func() {}
	return f
}

// AddAssignFlag defines --assign.
func AddAssignFlag(f *pflag.FlagSet, assigns *Pairs) {
	f.Var(assigns, "assign", "make the prefix NAME: stand for a folder, as `NAME=DIR` (repeatable)")
}

// AddRemoteFlag defines --remote.
func AddRemoteFlag(f *pflag.FlagSet, address *string) {
	f.StringVar(address, "remote", "", "serve the console and the registry at `ADDR`, to clients with the token")
	f.Lookup("remote").NoOptDefVal = remote.DefaultAddress
}

// RunFlags returns the flags of every run.
func (r *Run) RunFlags() *pflag.FlagSet { return r.run }

// BenchFlags returns --bench and the flags that go with it.
func (r *Run) BenchFlags() *pflag.FlagSet { return r.benchmark }

// Parse reads the engine's flags and those already in f, which win where the
// names are the same. It returns pflag.ErrHelp, or an error that is ErrUsage.
func (r *Run) Parse(f *pflag.FlagSet, args []string) error {
	f.AddFlagSet(r.run)
	f.AddFlagSet(r.benchmark)
	if err := f.Parse(withLongDashes(f, args)); err != nil {
		return FlagError(f, err)
	}
	r.SeedGiven = r.run.Changed("seed")
	if r.Console = r.run.Changed(ConsoleFlag); r.Console {
		if err := r.checkConsole(); err != nil {
			return err
		}
	}
	var stray string
	r.benchmark.VisitAll(func(flag *pflag.Flag) {
		if flag.Changed && flag.Name != "bench" && (flag.Name != "all-systems" || !r.Profile) {
			stray = flag.Name
		}
	})
	switch {
	case f.NArg() > 0 && r.Remote == remote.DefaultAddress && strings.ContainsAny(f.Arg(0), "0123456789"):
		return Usagef("unexpected argument %q; an address is given as --remote=%s", f.Arg(0), f.Arg(0))
	case r.run.Changed("remote") && r.Remote == "":
		return Usagef("--remote= needs an address after it; --remote alone means %s", remote.DefaultAddress)
	case f.NArg() > 0:
		return Usagef("unexpected argument %q", f.Arg(0))
	case r.Headless && r.Offscreen:
		return Usagef("--headless and --offscreen exclude each other")
	case r.Headless && r.Screenshot != "":
		return Usagef("--headless draws nothing for --screenshot; use --offscreen")
	case r.Screenshot != "" && !strings.EqualFold(filepath.Ext(r.Screenshot), ".png"):
		return Usagef("--screenshot writes PNG, so its file must end in .png, and %s does not", r.Screenshot)
	case r.run.Changed("frames") && r.Frames < 1:
		return Usagef("--frames must be 1 or more, not %d", r.Frames)
	case r.Workers < 0 || r.Workers > mostWorkers:
		return Usagef("--workers must be from 1 to %d, not %d", mostWorkers, r.Workers)
	case stray != "" && !r.Bench:
		return Usagef("--%s is for benchmarks; add --bench, or use carina bench", stray)
	}
	return nil
}

// withLongDashes accepts -frames for --frames, as Go programs usually do.
func withLongDashes(f *pflag.FlagSet, args []string) []string {
	args = slices.Clone(args)
	for i, arg := range args {
		name, _, _ := strings.Cut(strings.TrimPrefix(arg, "-"), "=")
		if strings.HasPrefix(arg, "-") && len(name) > 1 && f.Lookup(name) != nil {
			args[i] = "-" + arg
		}
	}
	return args
}

// FlagError turns an error of parsing f into a usage error that suggests a flag.
func FlagError(f *pflag.FlagSet, err error) error {
	if errors.Is(err, pflag.ErrHelp) {
		return err
	}
	if name, unknown := strings.CutPrefix(err.Error(), "unknown flag: "); unknown {
		var names []string
		f.VisitAll(func(flag *pflag.Flag) {
			if !strings.HasPrefix(flag.Name, "carina-") {
				names = append(names, "--"+flag.Name)
			}
		})
		return Usagef("%v%s", err, suggest.Hint(name, names))
	}
	return Usagef("%v", err)
}

// Size is a flag of the form 1280x720.
type Size struct{ Width, Height int }

// Type implements pflag.Value.
func (s *Size) Type() string { return "size" }

func (s *Size) String() string {
	if s.Width == 0 {
		return ""
	}
	return fmt.Sprintf("%dx%d", s.Width, s.Height)
}

// Set implements pflag.Value.
func (s *Size) Set(text string) error {
	w, h, _ := strings.Cut(strings.ToLower(text), "x")
	width, errW := strconv.Atoi(w)
	height, errH := strconv.Atoi(h)
	if errW != nil || errH != nil || min(width, height) < 1 || max(width, height) > MaxSide {
		return fmt.Errorf("want WIDTHxHEIGHT, such as 1280x720, each from 1 to %d", MaxSide)
	}
	*s = Size{width, height}
	return nil
}

// Pairs is a repeatable flag of the form NAME=VALUE.
type Pairs []Pair

// Pair is one use of a Pairs flag.
type Pair struct{ Name, Value string }

// Type implements pflag.Value.
func (p *Pairs) Type() string { return "pair" }

func (p *Pairs) String() string { return "" }

// Set implements pflag.Value.
func (p *Pairs) Set(text string) error {
	name, value, ok := strings.Cut(text, "=")
	if !ok || name == "" {
		return errors.New("want a name, an equals sign and a value")
	}
	*p = append(*p, Pair{name, value})
	return nil
}

// Assign makes each name stand for its folder.
func (p Pairs) Assign(assets *asset.Server) error {
	for _, pair := range p {
		if err := assets.AssignDir(pair.Name, pair.Value); err != nil {
			return err
		}
	}
	return nil
}
