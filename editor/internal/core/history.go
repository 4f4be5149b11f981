package core

import (
	"errors"
	"slices"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/inside"
	"github.com/carina-engine/carina/internal/inside/snapshotx"
	"github.com/carina-engine/carina/snapshot"
)

// historyBytes bounds the memory of the steps. The oldest give way.
const historyBytes = 256 << 20

// A step is a change, with the world that it left. The first is the scene as it was opened.
type step struct {
	label string
	// number stays when a reload brings the step's world up to date, so it tells whether
	// the scene is as it was saved.
	number        int
	before, after []ecs.Entity // the selection
	state
}

// state is a world, in the form that outlives the redefinition of a component.
type state struct {
	world  []*chunk
	hash   uint64
	locals []localObject
	guests map[ecs.Entity]bool
	era
}

type history struct {
	steps    []*step
	at       int // the step whose world is the present one
	numbered int
	store    chunks
	budget   int
	// present is that step's world, and scratch is for comparing with it.
	present, scratch snapshot.Snapshot
	watchAt          float64

	gesture *Gesture // the outermost that is not over
	nesting int      // how many changes are running
	locals  *ecs.Query
	reborn  map[ecs.Entity]ecs.Entity // local objects that an undo had to make anew
}

// forgetHistory makes the present world the first step.
func (c *Core) forgetHistory() {
	c.steps, c.at, c.store, c.reborn = []*step{{}}, 0, chunks{}, map[ecs.Entity]ecs.Entity{}
	c.scriptsMoved()
	c.numbered++
	c.steps[0].number = c.numbered
	c.Fail(c.retake())
}

// differs takes the world into scratch, and reports whether it is another than the step's.
func (c *Core) differs() (bool, error) {
	c.hooks.Scenes.DropReplaced() // within the step that has replaced them
	err := c.App.Snapshots.Take(&c.scratch)
	return err == nil && c.scratch.Hash() != c.steps[c.at].hash, err
}

// keepScratch makes scratch the present world, and returns its state.
func (c *Core) keepScratch() (state, error) {
	data, err := c.App.Snapshots.Marshal(&c.scratch)
	if err != nil {
		return state{}, err
	}
	c.present, c.scratch = c.scratch, c.present
	return state{c.store.add(data), c.present.Hash(), c.localObjects(), c.hooks.Guests, c.era}, nil
}

// retake makes the world as it is the present step's.
func (c *Core) retake() error {
	if _, err := c.differs(); err != nil {
		return err
	}
	now, err := c.keepScratch()
	if s := c.steps[c.at]; err == nil {
		c.store.release(s.world)
		s.state = now
	}
	return err
}

// push adds scratch as a step, in place of those that could be redone.
func (c *Core) push(label string, selected []ecs.Entity) error {
	now, err := c.keepScratch()
	if err != nil {
		return err
	}
	c.drop(c.at+1, len(c.steps))
	c.numbered++
	s := &step{label, c.numbered, selected, c.selection, now}
	c.steps, c.store.size = append(c.steps, s), c.store.size+s.overhead()
	for c.store.size > c.budget && len(c.steps) > 2 {
		c.drop(0, 1)
	}
	c.at = len(c.steps) - 1
	return nil
}

func (s *step) overhead() int { return pointerSize * (len(s.before) + len(s.after)) }

func (c *Core) drop(from, to int) {
	for _, s := range c.steps[from:to] {
		c.store.release(s.world)
		c.store.size -= s.overhead()
	}
	c.steps = slices.Delete(c.steps, from, to)
}

// restore makes the world a step's. Whatever has been reloaded since stays reloaded.
func (c *Core) restore(index int) error {
	s := c.steps[index]
	world, err := snapshotx.Refit(c.App.Snapshots, join(s.world))
	if err != nil {
		return err
	}
	c.at, c.hooks.Guests = index, s.guests
	err = errors.Join(c.App.Snapshots.Restore(world), c.restoreLocals(s.locals))
	if c.present = *world; s.era != c.era || c.present.Hash() != s.hash {
		err = errors.Join(err, c.catchUp(s.era))
	}
	return err
}

// travel undoes or redoes a step.
func (c *Core) travel(by int) bool {
	if c.mode != Editing || c.nesting > 0 || !c.started {
		return false
	}
	c.settle()
	to := c.at + by
	if to < 0 || to >= len(c.steps) {
		return false
	}
	verb, s := "Redid: ", c.steps[max(to, c.at)]
	selection := s.after
	if by < 0 {
		verb, selection = "Undid: ", s.before
	}
	c.show(Status{Text: verb + s.label})
	c.Fail(c.restore(to))
	c.worldChanged(selection)
	return c.at == to
}

// worldChanged selects what is left of some objects, and tells the panes.
func (c *Core) worldChanged(selection []ecs.Entity) {
	if len(c.reborn) > 0 {
		selection = slices.Clone(selection)
		for i, e := range selection {
			selection[i] = c.today(e)
		}
	}
	c.Select(selection...)
	if c.mode == Editing {
		c.listWithheld()
	}
	c.WorldChanged.Emit()
	c.watchMarks()
}

// settle ends a gesture, and makes sure that the history has the world as it is.
func (c *Core) settle() {
	if c.nesting == 0 && c.mode == Editing && c.started {
		if c.gesture != nil {
			c.gesture.End()
		}
		c.Fail(c.notice())
	}
}

// watchWorld looks for changes from outside, the less often the larger the world.
func (c *Core) watchWorld() {
	const shortest, bytesPerSecond = 0.5, 4 << 20
	if c.now >= c.watchAt && c.gesture == nil && c.mode == Editing {
		c.watchAt = c.now + max(shortest, float64(c.present.Size())/bytesPerSecond)
		c.Fail(c.notice())
	}
}

// notice makes a step of what has changed without [Core.Change], as from a remote
// client. If no object has, it is the engine's own business, and no step.
func (c *Core) notice() error {
	if differs, err := c.differs(); !differs {
		return err
	} else if slices.Equal(c.objectDigests(&c.present), c.objectDigests(&c.scratch)) {
		return c.retake()
	}
	err := c.push("Outside change", c.selection)
	c.worldChanged(c.selection)
	return err
}

func (c *Core) objectDigests(of *snapshot.Snapshot) []inside.Digest {
	components := map[string]bool{"entities": true}
	for id := range ecs.ID(c.World.Components()) {
		if !c.World.Info(id).Resource {
			components[snapshotx.NameOf(c.App.Snapshots, id)] = true
		}
	}
	return slices.DeleteFunc(snapshotx.Digests(c.App.Snapshots, of), func(d inside.Digest) bool { return !components[d.Name] })
}
