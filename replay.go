package carina

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"reflect"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/carina-engine/carina/internal/cli"
	"github.com/carina-engine/carina/internal/journal"
	"github.com/carina-engine/carina/replay"
)

// watchersHistory is the megabytes kept for rewinding a replay that a person watches.
const watchersHistory = 256

// recording is what a Game knows of its run's recording or replay.
type recording struct {
	own     *pflag.FlagSet // the game's flags, parsed
	guarded bool           // the process is the game's, so its crashes are too
	off     bool           // no input is kept unless --record asks
	crash   *crashReport
}

// openReplay follows the command line, before the game opens.
func (g *Game) openReplay() error {
	f := g.flags
	switch {
	case f.Record != "" && f.Replay != "":
		return cli.Usagef("--record and --replay exclude each other")
	case f.Replay != "" && f.SeedGiven:
		return cli.Usagef("a replay has its own seed; leave out --seed")
	case f.CheckEvery < 0 || f.CheckEvery > 0 && f.Replay != "":
		return cli.Usagef("--check-every is for a recording, and must be 1 or more")
	case f.History < 0 || f.History > 1<<16:
		return cli.Usagef("--history must be from 0 to %d megabytes", 1<<16)
	}
	if g.Replay.CheckEvery = cmp.Or(f.CheckEvery, g.Replay.CheckEvery); f.Bench {
		g.Replay.CheckEvery = -1 // hashes would count as the game's time
	}
	var err error
	switch {
	case f.Replay != "":
		err = g.beginReplay()
	case f.Record != "" || !f.Bench && !g.recording.off:
		err = g.beginRecording()
	}
	if f.History > 0 {
		g.Replay.KeepHistory(f.History << 20)
	}
	return err
}

func (g *Game) beginRecording() error {
	h := replay.Header{Game: g.config.ID, Build: build(), Settings: map[string]string{}, Flags: map[string]string{}}
	for _, pair := range g.flags.Settings {
		h.Settings[pair.Name] = cli.HidePasswords(pair.Value)
	}
	g.recording.own.VisitAll(func(f *pflag.Flag) {
		if f.Changed {
			h.Flags[f.Name] = cli.HidePasswords(f.Value.String())
		}
	})
	var mirror io.Writer
	if g.recording.guarded {
		mirror = g.guard()
	}
	// This fails only for a game that has opened, or has begun to record or replay by itself.
	if err := g.Replay.Begin(h, mirror); g.flags.Record == "" {
		return nil
	} else if err != nil {
		return err
	}
	return g.Replay.Record(g.flags.Record)
}

func (g *Game) beginReplay() error {
	f := g.flags
	h, err := g.Replay.Play(f.Replay)
	if err != nil {
		return err
	}
	if h.Game != "" && h.Game != g.config.ID {
		g.Log.Warn(fmt.Sprintf("%s was recorded by the game %.80q, and this is %q", f.Replay, h.Game, g.config.ID))
	}
	var settings cli.Pairs
	for _, name := range slices.Sorted(maps.Keys(h.Settings)) {
		settings = append(settings, cli.Pair{Name: name, Value: h.Settings[name]})
	}
	g.settings.given = append(settings, f.Settings...) //nolint:gocritic // the last of a name counts
	for _, name := range slices.Sorted(maps.Keys(h.Flags)) {
		if err := g.applyRecordedFlag(name, h.Flags[name]); err != nil {
			return fmt.Errorf("cannot replay %s: it was recorded with %.200q, %w", f.Replay, "--"+name+"="+h.Flags[name], err)
		}
	}
	// With --remote, someone wants to watch, pause and rewind it.
	if unwatched := g.config.Mode != Window && f.Remote == ""; f.Bench || unwatched && f.Frames == 0 {
		_, ticks := g.Replay.Progress()
		f.Frames = cmp.Or(f.Frames, ticks+1) // the game quits first
		journal.Of(g.World).Exact = true
	} else if f.Frames == 0 {
		g.Replay.KeepHistory(watchersHistory << 20)
	}
	return nil
}

// applyRecordedFlag yields to the command line. The file may be a stranger's,
// and only the game knows which of its flags name files or addresses.
func (g *Game) applyRecordedFlag(name, value string) error {
	f := g.recording.own.Lookup(name)
	if f == nil {
		return errors.New("which this game does not have")
	} else if f.Changed {
		return nil
	}
	var plain bool
	if getter, ok := g.Flags.Lookup(name).Value.(flag.Getter); ok {
		switch getter.Get().(type) {
		case bool, int, int64, uint, uint64, float64, time.Duration:
			plain = true
		}
	}
	if _, notNumber := strconv.ParseFloat(value, 64); !plain && notNumber != nil && strings.ContainsAny(value, `/\:.~`) {
		return errors.New("which may name a file or an address; give that flag yourself, with a value that you trust")
	}
	if err := f.Value.Set(value); err != nil {
		return fmt.Errorf("which fails: %w", err)
	}
	return nil
}

// build names the program, for whoever gets its recording.
func build() string {
	parts := []string{runtime.GOOS + "/" + runtime.GOARCH, runtime.Version()}
	if info, ok := debug.ReadBuildInfo(); ok {
		parts = append(parts, info.Path, info.Main.Version)
		for _, module := range info.Deps {
			if module.Path == reflect.TypeFor[Game]().PkgPath() {
				parts = append(parts, "carina", cmp.Or(module.Replace, module).Version)
			}
		}
	}
	return strings.Join(parts, " ")
}
