// Package play starts, pauses, steps, rewinds and stops the game within the editor.
//
// A play is a start from nothing, as that of a plain run is: the world goes back to what
// it was before the entry first ran, and the entry runs again in a new interpreter. Core
// keeps the edited world meanwhile.
package play

import (
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/editor/internal/core"
	"github.com/carina-engine/carina/editor/internal/shell"
	"github.com/carina-engine/carina/internal/journal"
	"github.com/carina-engine/carina/internal/stage"
	"github.com/carina-engine/carina/systems"
)

// player follows core's mode.
type player struct {
	*core.Core
	shell   *shell.Shell
	stage   *stage.Stage
	journal *journal.Journal

	origin  *origin  // nil until the game has opened
	session *session // nil while editing
	// wholeGame leaves it to the game which scene the next play starts in.
	wholeGame bool
	// due waits for the next gap between ticks. A key may come at the start of a tick,
	// where the world cannot be replaced.
	due []func()

	everyLocal *ecs.Query
	focus      focus
	timeline   timeline
}

// Open holds the game still, and adds the play controls and the timeline.
func Open(c *core.Core, s *shell.Shell) error {
	p := &player{Core: c, shell: s, stage: stage.Of(c.World), journal: journal.Of(c.World)}
	p.stage.Quit, p.stage.Faulted = p.quit, p.fault
	c.Boot = p.boot
	c.EntryChanged.On(func() { p.stage.Scripts.SetEntry(string(c.Entry)) })
	c.Stopping.On(p.drain)
	c.ModeChanged.On(p.follow)
	c.App.Systems.BetweenTicks(p.rest)
	c.App.Systems.Add(systems.FrameUpdate, "editor.play", func(systems.Tick) {
		p.updateFocus()
		p.timeline.update()
	})
	p.addCommands()
	p.openFocus()
	p.timeline.open(p)
	p.follow()
	return nil
}

func (p *player) later(do func()) { p.due = append(p.due, do) }

// rest runs in each gap between ticks.
func (p *player) rest(afterTick bool) {
	if afterTick && p.session != nil {
		p.timeline.ticked()
	}
	due := p.due
	p.due = nil
	for _, do := range due {
		do()
	}
}

// follow brings everything into line with the mode.
func (p *player) follow() {
	mode := p.Mode()
	p.stage.NoWidgets, p.stage.Deaf = mode == core.Editing, mode != core.Playing
	switch {
	case mode != core.Editing && p.session == nil:
		p.shell.Show(shell.SceneWorkspace)
		p.stage.Hidden = false
		p.begin()
	case mode == core.Editing && p.session != nil:
		p.end()
	}
	if mode == core.Playing {
		p.timeline.resume()
		p.stage.Deaf = p.looking()
	}
}

// change goes to a mode in the next gap, unless the game has stopped by then.
func (p *player) change(mode core.Mode) {
	p.later(func() {
		if p.session != nil {
			p.SetMode(mode)
		}
	})
}

func (p *player) quit() {
	if p.session == nil {
		p.Say("quit() does nothing while editing")
		return
	}
	p.stage.Mode = stage.Paused // no other tick may begin
	p.change(core.Editing)
}

func (p *player) fault() {
	if p.session == nil || p.stage.Mode != stage.Running {
		return
	}
	p.stage.Mode = stage.Paused
	p.later(func() {
		if p.Mode() == core.Playing {
			p.SetMode(core.Paused)
			p.shell.Show("Console")
			p.Say("Paused at a script's error. F7 goes on, and F8 stops.")
		}
	})
}

// The commands that buttons run.
const (
	playCommand  = "Play/Play"
	pauseCommand = "Play/Pause"
	stepCommand  = "Play/Step"
	stopCommand  = "Play/Stop"
	backCommand  = "Play/Step Back"
)

func (p *player) addCommands() {
	started := func() bool { return p.session != nil }
	add := func(c core.Command, run func()) {
		c.Run = func() error { run(); return nil }
		p.AddCommand(c)
	}
	start := func(wholeGame bool) {
		p.SaveTexts(func() {
			p.later(func() {
				p.SetMode(core.Editing)
				p.wholeGame = wholeGame
				p.SetMode(core.Playing)
			})
		})
	}
	add(core.Command{Path: playCommand, Shortcut: "F5", Doc: "Starts the game in the scene that is open, or starts it again."}, func() { start(false) })
	add(core.Command{Path: "Play/Play Whole Game", Shortcut: "F6", Doc: "Starts the game in whichever scene it starts in by itself."}, func() { start(true) })
	add(core.Command{
		Path: pauseCommand, Shortcut: "F7", Doc: "Holds the game, or lets it go on.", Enabled: started,
		Checked: func() bool { return p.Mode() == core.Paused },
	}, func() {
		if p.Mode() == core.Paused {
			p.change(core.Playing)
		} else {
			p.change(core.Paused)
		}
	})
	add(core.Command{Path: stopCommand, Shortcut: "F8", Doc: "Ends the game, and brings the scene back as it was.", Enabled: started}, func() { p.change(core.Editing) })
	add(core.Command{Path: stepCommand, Shortcut: "F10", Separator: true, Doc: "Pauses, and goes on by one tick.", Enabled: started}, func() { p.timeline.step(1) })
	add(core.Command{Path: backCommand, Shortcut: "F9", Doc: "Pauses, and goes back on the timeline.", Enabled: p.timeline.reachesBack}, func() { p.timeline.step(-1) })
	add(core.Command{
		Path: "Play/Look Around", Shortcut: "F4", Separator: true, Doc: "Shows the running game through the editor's camera.",
		Enabled: func() bool { return started() && !p.session.camera.IsZero() }, Checked: p.looking,
	}, p.toggleCamera)
	add(core.Command{
		Path: "Play/Free the Pointer", Shortcut: "Shift+F1", Doc: "Takes the mouse and the keys from the game, which goes on.",
		Enabled: func() bool { return !p.stage.Deaf },
	}, func() { p.stage.Deaf = true })
	for _, b := range [...][2]string{{"play", playCommand}, {"pause", pauseCommand}, {"step", stepCommand}, {"stop", stopCommand}} {
		p.shell.CommandButton(p.shell.Toolbar(), b[0], b[1])
	}
}
