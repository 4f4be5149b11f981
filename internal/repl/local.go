package repl

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"sync"
	"time"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/console"
	"github.com/carina-engine/carina/files"
	"github.com/carina-engine/carina/internal/cli"
	"github.com/carina-engine/carina/internal/inside/filesx"
	"github.com/carina-engine/carina/prefs"
	"github.com/carina-engine/carina/remote"
)

// Game holds the parts of an open, headless game that a console uses.
type Game struct {
	*app.App
	Console *console.Plugin
	Files   *files.Plugin
	Prefs   *prefs.Plugin
	Remote  *remote.Plugin
}

// localEngine is a headless game of the console's own. Its time stands still
// unless it serves other consoles, which are answered in frames.
type localEngine struct {
	game     Game
	session  *console.Session
	terminal bool
	busy     sync.Mutex // completion comes from the reading goroutine
}

// Run gives a game a script, or without one the commands on standard input. It
// leaves the game open.
func Run(g Game, script string, stdout, stderr io.Writer) error {
	// No player waits for this engine's frames.
	if _, err := g.Console.Eval("/sys/servers/script.settimelimit 10"); err != nil {
		return err
	}
	filesx.SetInteractive(g.Files, g.Remote.Address() != "")
	s := g.Console.NewSession()
	s.User, s.OwnsFrames = true, true
	return serve(&localEngine{game: g, session: s, terminal: IsTerminal(os.Stdin)}, script, stdout, stderr)
}

func (e *localEngine) eval(script string) (result string, err error) {
	if !e.game.Quitting() {
		run := func() (err error) {
			result, err = e.session.Eval(script)
			return err
		}
		// Catching a signal costs more than a command, so piped lines do without.
		if e.terminal {
			err = e.interruptibly(run)
		} else {
			err = run()
		}
		// No frame may come to save them.
		if unsaved := e.game.Prefs.Save(); unsaved != nil {
			e.game.Log.Warn(unsaved.Error())
		}
	}
	if err == nil && e.game.Quitting() {
		return "", errEnded
	}
	return result, err
}

// interruptibly makes Ctrl-C end a command instead of the process. A second one
// still ends the process, should the command not listen.
func (e *localEngine) interruptibly(run func() error) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	defer context.AfterFunc(ctx, func() {
		stop()
		e.session.Interrupt()
	})()
	if err := run(); err == nil || ctx.Err() == nil {
		return err
	}
	return errInterrupted
}

func (e *localEngine) runFile(name string) error {
	if isLoaded(name) {
		id, err := cli.NameFile(e.game.Assets, name)
		if err == nil {
			_, err = e.game.Console.Run(id)
		}
		return err
	}
	info, err := cli.Stat(name)
	if err != nil {
		return err
	} else if info.Size() > asset.MaxFileSize {
		return fmt.Errorf("%s: the file is larger than the limit of 1 GiB", name)
	}
	text, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	return e.interruptibly(func() error { return e.session.Source(name, text, nil) })
}

func (e *localEngine) complete(line string) (string, []string) {
	e.busy.Lock()
	defer e.busy.Unlock()
	return e.session.Complete(line)
}

func (e *localEngine) await(read func() (string, error)) (text string, err error) {
	if e.game.Remote.Address() == "" {
		return read()
	}
	type outcome struct {
		text string
		err  error
	}
	done := make(chan outcome, 1)
	go func() {
		text, err := read()
		done <- outcome{text, err}
	}()
	frames := time.NewTicker(time.Second / time.Duration(e.game.Systems.TickRate()))
	defer frames.Stop()
	for err == nil && !e.game.Quitting() {
		select {
		case o := <-done:
			return o.text, o.err
		case <-frames.C:
			e.busy.Lock()
			err = e.game.RunFrames(1)
			e.busy.Unlock()
		}
	}
	return "", cmp.Or(err, io.EOF)
}

func (e *localEngine) prompt() string { return e.game.Registry.Describe(e.session.Cursor().Current()) }
