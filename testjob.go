package carina

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/carina-engine/carina/internal/cli"
	"github.com/carina-engine/carina/internal/scripttest"
)

// The size of a test's picture, unless it asks for another. Golden pictures are
// kept in repositories, and often drawn without a GPU.
const testWidth, testHeight = 640, 360

func init() {
	scripttest.Start = func(game any, args []string, user string) error {
		g := game.(*Game)
		g.recording.own = cli.NewFlagSet()
		g.recording.own.AddGoFlagSet(g.Flags)
		flags := cli.NewFlagSet()
		flags.AddFlagSet(g.recording.own)
		if err := g.flags.Parse(flags, args); err != nil {
			return err
		}
		if f := g.flags; f.Save != "" || f.Screenshot != "" || f.Hash || f.Profile {
			return errors.New("--save-as, --screenshot, --hash and --profile act at the end of a run, which a test has not; call the game's methods")
		}
		draw := g.flags.Offscreen || g.config.Mode == Offscreen && !g.flags.Headless
		if err := g.isolate(user, draw); err != nil {
			return err
		}
		return g.begin()
	}
}

// doJob does what the carina command has asked for in place of playing.
func (g *Game) doJob(job cli.Job, stdout, stderr io.Writer) error {
	g.recording.guarded = false // a test's crash is no player's, and leaves no report
	var order scripttest.Order
	kind, err := job.Request(&order)
	if err == nil {
		err = g.isolate(job.User(), order.Draw || kind == cli.SoakJob && g.flags.Offscreen)
	}
	switch {
	case err != nil:
		return err
	case kind == cli.TypesJob:
		return g.writeTypings(job)
	case kind == cli.LayoutJob:
		return g.tellLayout(job)
	case kind == cli.SoakJob:
		return g.soak(job, stdout, stderr)
	case kind == cli.TestJob:
		return g.runTest(job, order, stdout, stderr)
	}
	return fmt.Errorf("this game's engine does not know the job %q", kind)
}

// isolate keeps a run away from the player's files, screen and speakers, and
// makes it as exact as one with --frames.
func (g *Game) isolate(user string, draw bool) error {
	f := g.flags
	if f.Frames > 0 || f.Bench {
		return cli.Usagef("--frames and --bench are for playing; here the frames are run for you")
	}
	f.Frames, f.Headless, f.Offscreen = 1, !draw, draw
	if f.Size.Width == 0 {
		f.Size = cli.Size{Width: testWidth, Height: testHeight}
	}
	if draw && f.AudioOut == "" {
		f.AudioOut = filepath.Join(filepath.Dir(user), "sound.wav")
	}
	return g.Assets.AssignDir("user", user)
}

func (g *Game) runTest(job cli.Job, order scripttest.Order, stdout, stderr io.Writer) error {
	home, _ := filepath.Abs(g.config.Dir) // at worst, the test is read through another assign
	h := &scripttest.Host{
		App: g.App, Input: g.Input, Render: g.Render, Scripts: g.Scripts, Request: order.Request,
		Home: g.config.Assets == nil && home == order.Dir,
	}
	g.flags.Drive = func(ctx context.Context) error {
		if order.Timeout > 0 {
			slow := fmt.Errorf("the test did not end within %v of real time; --timeout allows more", order.Timeout)
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeoutCause(ctx, order.Timeout, slow)
			defer cancel()
		}
		return h.Drive(ctx)
	}
	err := g.execute(stdout, stderr)
	if err != nil && !h.NeedsPicture {
		h.Failure = cmp.Or(g.Err(), err).Error()
	}
	if errors.Is(err, cli.ErrUsage) {
		err = cli.Status(2)
	} else if err != nil {
		err = cli.Status(1)
	}
	return cmp.Or(job.Reply(h.Answer), err)
}

// userFolder returns the folder of "user:", or "" if the account has none.
func userFolder(id string) string {
	if given := os.Getenv(cli.UserVariable); given != "" {
		return given
	} else if settings, err := os.UserConfigDir(); err == nil {
		return filepath.Join(settings, "carina", folderName(id))
	}
	return ""
}
