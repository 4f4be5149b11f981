package play

import (
	"errors"
	"fmt"
	"maps"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/editing"
	"github.com/carina-engine/carina/internal/stage"
	"github.com/carina-engine/carina/level"
	"github.com/carina-engine/carina/snapshot"
)

// origin is the game before its entry first ran.
type origin struct {
	entry   func() error
	world   snapshot.Snapshot
	err     error  // of taking that
	restore func() // the rest
	locals  locals
	// made holds the local objects of the entry's latest run.
	made locals
}

// session is one play.
type session struct {
	// What Stop puts back, beside what core does.
	restore, unpark func()
	locals          locals
	camera          ecs.Entity
	no2D            bool
	switching       func(asset.ID, func(ecs.Entity, error)) bool
	switched        func()
	guests          map[ecs.Entity]bool

	// The edited scene, with its text if the file does not have that.
	file    asset.ID
	unsaved []byte
	// awaited says that the game has yet to be put in it.
	awaited bool
}

// boot runs the entry for the first time.
func (p *player) boot(entry func() error) error {
	o := &origin{entry: entry, restore: p.stage.Note(), locals: p.locals()}
	p.origin, o.err = o, p.App.Snapshots.Take(&o.world)
	defer p.stage.Scripts.Booting(string(p.Entry))()
	err := p.runEntry()
	if level.IsScene(string(p.Entry)) { // which core opens by itself
		o.entry = p.RunEntry
	}
	return err
}

func (p *player) runEntry() error {
	before := p.locals()
	p.stage.Guest = true
	err := p.origin.entry()
	p.stage.Guest, p.origin.made = false, p.locals().without(before)
	return err
}

// begin starts the game. Core has kept the world.
func (p *player) begin() {
	s, o, hooks := &session{}, p.origin, editing.Of(p.World)
	p.session = s
	var selected []string
	for _, e := range p.Selection() {
		selected = append(selected, p.Registry.Path(e))
	}
	err := errors.Join(o.err, p.noteScene())
	p.Select()
	s.camera, s.no2D, p.stage.Camera, p.stage.No2D = p.stage.Camera, p.stage.No2D, ecs.Entity{}, false
	s.switching, s.switched, hooks.Switching, hooks.Switched = hooks.Switching, hooks.Switched, p.switching, p.switched
	s.guests = hooks.Guests
	s.restore, s.unpark = p.stage.Note(), p.stage.Scripts.Park()

	p.sweep(func(e ecs.Entity) bool { return !o.locals[e] && (o.made[e] || p.placedByGame(e)) })
	if err == nil {
		err = p.start()
	}
	if err != nil {
		p.Fail(err)
		p.fault()
	}
	for _, path := range selected {
		if e, ok := p.Registry.Lookup(path); ok && path != "" {
			p.Select(append(p.Selection(), e)...)
		}
	}
	p.timeline.start()
	p.WorldChanged.Emit()
}

func (p *player) noteScene() (err error) {
	s, scene := p.session, p.SceneDocument()
	if s.file = scene.File(); scene.Dirty() {
		s.unsaved, err = scene.Text()
	}
	s.awaited = !p.wholeGame && (s.file != "" || s.unsaved != nil)
	return err
}

// start does what a plain run does before its first tick.
func (p *player) start() error {
	s, o := p.session, p.origin
	defer p.journal.SetSimulating(p.journal.SetSimulating(true))
	defer func() { s.locals = p.locals() }()
	o.restore() // ending a connection changes the world
	if err := p.App.Snapshots.Restore(&o.world); err != nil {
		return fmt.Errorf("the game cannot start again: %w", err)
	}
	// The handles of later objects will be given out again.
	guests := maps.Clone(s.guests)
	maps.DeleteFunc(guests, func(e ecs.Entity, _ bool) bool { return !p.World.Alive(e) })
	editing.Of(p.World).Guests = guests
	// What Go code ran gives its handlers anew, but has made its objects already.
	ran, err := p.stage.Scripts.Prelude()
	if ran {
		err = errors.Join(err, p.App.Snapshots.Restore(&o.world))
	}
	o.restore()
	// A scene that Go code loaded is in the snapshot, but for its local objects.
	if lost := len(maps.Clone(o.locals).without(p.locals())) > 0; lost && s.unsaved == nil && !p.Levels.Current().IsZero() {
		s.unsaved, _ = p.SceneDocument().Text() // or it goes without them
	}
	p.switched()
	err = errors.Join(err, p.runEntry(), p.App.Systems.Plan())
	if p.finishLoads(); s.awaited {
		s.awaited = false
		_, failed := p.enterScene()
		err = errors.Join(err, failed)
	}
	return err
}

// finishLoads waits for what is being read in the background, and applies it.
func (p *player) finishLoads() {
	const most = 64 // since a game may answer each load with another
	for range most {
		p.journal.Wait()
		if p.App.Fail(p.journal.Flush(false)); p.Levels.Progress() == 1 {
			return
		}
	}
}

// switching gives a game that is starting the edited scene in place of its own first one.
func (p *player) switching(source asset.ID, settle func(ecs.Entity, error)) bool {
	s := p.session
	instead := s.awaited && !p.isEdited(source)
	if s.awaited = false; instead {
		p.journal.Later(func() { settle(p.enterScene()) })
	}
	return instead
}

func (p *player) isEdited(source asset.ID) bool {
	a, errA := p.App.Assets.Resolve(source)
	b, errB := p.App.Assets.Resolve(p.session.file)
	return source != "" && (source == p.session.file || errA == nil && errB == nil && a == b)
}

// switched gives the edited scene its unsaved changes, whenever the game comes to it.
func (p *player) switched() {
	s, source := p.session, p.Levels.Source(p.Levels.Current())
	if !p.isEdited(source) {
		return
	}
	if s.awaited = false; s.unsaved != nil {
		p.App.Fail(editing.Of(p.World).Scenes.Fit(source, s.unsaved))
	}
}

func (p *player) enterScene() (ecs.Entity, error) {
	s := p.session
	if s.unsaved == nil {
		return p.Levels.SwitchNow(s.file)
	}
	p.World.Destroy(p.Levels.Current())
	err := editing.Of(p.World).Scenes.Fit(s.file, s.unsaved)
	return p.Levels.Current(), err
}

// drain lets what the game has asked for arrive before the edited world is back, and
// takes away the local objects that it made.
func (p *player) drain() {
	if s := p.session; s != nil {
		p.stage.Mode = stage.Editing
		s.restore() // ending a connection changes the world
		p.sweep(func(e ecs.Entity) bool { return !s.locals[e] && !p.origin.locals[e] })
		p.finishLoads()
		editing.Of(p.World).Guests = s.guests
	}
}

// end follows the restoring of the edited world.
func (p *player) end() {
	s, hooks := p.session, editing.Of(p.World)
	p.session, p.wholeGame = nil, false
	p.timeline.stop()
	p.stage.Camera, p.stage.No2D, hooks.Switching, hooks.Switched = s.camera, s.no2D, s.switching, s.switched
	s.restore()
	s.unpark()
}
