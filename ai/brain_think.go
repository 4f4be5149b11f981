package ai

import (
	"math"
	"math/rand/v2"

	"github.com/carina-engine/carina/ai/internal/tree"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/snapshot"
	"github.com/carina-engine/carina/systems"
)

// ThinkSystem runs the brains, in the TickAI stage: after the senses, and before
// the agents. It runs alone, so leaves may do anything.
const ThinkSystem = "ai.think"

// minds is the plugin's part for brains.
type minds struct {
	brains  ecs.Map[Brain]
	states  ecs.Map[brainState]
	all     *ecs.Query2[Brain, brainState]
	library *treeLibrary
	due     []ecs.Entity
	thinker thinker // its leaf's Entity is zero between thinks
	running *Leaf   // the leaf that a script is in
}

// thinker runs one brain's leaves. It holds the state's slices and no pointer to
// a component, since leaves may move any entity to another table.
type thinker struct {
	tree.Runner
	bound *boundTree
	leaf  Leaf
}

func (p *Plugin) openBrains() {
	a, m := p.app, &p.minds
	snapshot.Name[brainState](a.Snapshots, "BrainState")
	a.World.Require(ecs.IDOf[Brain](a.World), ecs.IDOf[brainState](a.World))
	m.brains, m.states, m.library = ecs.NewMap[Brain](a.World), ecs.NewMap[brainState](a.World), newTreeLibrary(a)
	m.all = ecs.NewQuery2[Brain, brainState](a.World, ecs.ReadOnly[Brain]())
	ecs.OnAdd(a.World, func(e ecs.Entity, _ *Brain, _ *ecs.Commands) {
		s := m.states.Get(e)
		s.Run = s.Run.Clone() // a clone must not share its original's memory
	})
	ecs.OnRemove(a.World, func(e ecs.Entity, _ *Brain, cmd *ecs.Commands) {
		if s := m.states.Get(e); s != nil && s.Tree != "" {
			old := *s
			*s = brainState{}
			cmd.Run(func() { p.abandon(e, old) })
		}
	})
	p.registerBrains()
	p.defineBasicLeaves()
	p.defineMoveLeaves()
	p.defineSenseLeaves()
	a.Systems.Add(systems.TickAI, ThinkSystem, p.thinkAll, systems.If(func() bool { return m.all.Count() > 0 }))
}

func (p *Plugin) thinkAll(t systems.Tick) {
	m := &p.minds
	rate := float64(p.app.Systems.TickRate())
	m.due = m.due[:0]
	for rows := range m.all.Chunks() {
		brains, states := m.brains.ReadColumn(rows), m.states.Column(rows)
		for i, e := range rows.Entities() {
			if brains[i].Paused {
				continue
			}
			states[i].Run.Now += 1 / rate
			ticks := math.Round(float64(brains[i].Interval) * rate)
			if !(ticks > 1) || (t.Number+uint64(e.Index()))%uint64(min(ticks, math.MaxUint32)) == 0 {
				m.due = append(m.due, e)
			}
		}
	}
	m.library.dropEnded()
	m.library.refresh()
	for _, e := range m.due {
		p.think(e, t.Rand)
	}
}

func (p *Plugin) think(e ecs.Entity, random *rand.Rand) {
	m := &p.minds
	b := m.brains.Read(e)
	if b == nil || b.Paused {
		return // through another's leaf
	}
	s := m.states.Get(e)
	if b.Tree == "" {
		old := *s
		*s = brainState{}
		p.abandon(e, old)
		return
	}
	t := m.library.tree(b.Tree)
	if t.err != nil {
		if !t.reported {
			t.reported = true
			p.fail(e, "Brain", t.err)
		}
		return
	} else if !s.fits(t) {
		if !p.refit(e, t) {
			return
		}
		s = m.states.Get(e)
	}
	k := &m.thinker
	k.begin(p, e, t, &s.Run, random)
	s.Run.Last = s.Run.Now

	k.Think()
	if k.leaf.Entity = (ecs.Entity{}); k.Abandoned {
		p.interrupter(e, t, &k.State).Halt()
	} else if m.states.Get(e).Told.Update(&k.State, t.program) && p.app.Registry.Heard(e) {
		if branch := k.Branch(t.program); branch != "" {
			p.app.Fail(p.app.Registry.Emit(e, "branchChanged", branch))
		}
	}
}

func (k *thinker) begin(p *Plugin, e ecs.Entity, t *boundTree, s *tree.State, random *rand.Rand) {
	k.State, k.Program, k.Host, k.World, k.Rand, k.Abandoned = *s, t.program, k, p.app.World, random, false
	k.bound = t
	k.leaf = Leaf{Entity: e, Dt: float32(s.Now - s.Last), Rand: random, plugin: p, thinker: k}
}

// interrupter returns a thinker for use outside a think, or within another's.
func (p *Plugin) interrupter(e ecs.Entity, t *boundTree, s *tree.State) *thinker {
	k := new(thinker)
	k.begin(p, e, t, s, p.app.Systems.Rand(ThinkSystem))
	return k
}

// abandon interrupts the leaves of a state that e no longer has. If e is thinking,
// that waits for the leaf to return.
func (p *Plugin) abandon(e ecs.Entity, old brainState) {
	if k := &p.minds.thinker; k.leaf.Entity == e {
		k.Abandoned = true
	} else if t := p.minds.library.fitting(&old); t != nil {
		p.interrupter(e, t, &old.Run).Halt()
	}
}

func (s *brainState) fits(t *boundTree) bool { return s.Tree == t.id && s.Run.Fits(t.program) }

// fitState gives a state new memory that fits a tree. Its error is that of a first value.
func (p *Plugin) fitState(e ecs.Entity, s *brainState, t *boundTree) error {
	if s.Tree == t.id {
		s.Run.Fit(t.program)
		return nil
	}
	first := s.Tree == ""
	s.Tree, s.Run.Slots = t.id, nil
	s.Run.Fit(t.program)
	if values := p.minds.brains.Read(e).Blackboard; first && !values.Equal(registry.Values{}) {
		return p.storeAll(e, s.Run.Board, t.program, values)
	}
	return nil
}

// refit makes e's state fit a tree that is new to it or was edited. It reports
// whether that still holds after the leaves that it interrupted.
func (p *Plugin) refit(e ecs.Entity, t *boundTree) bool {
	m := &p.minds
	s := m.states.Get(e)
	if s.fits(t) {
		return true
	}
	old := *s
	if s.Tree != t.id || m.thinker.leaf.Entity == e {
		s.Run.Slots = nil
		p.fail(e, "Brain.Blackboard", p.fitState(e, s, t))
		p.abandon(e, old)
	} else if before := m.library.fitting(s); before == nil {
		s.Run.Fit(t.program)
	} else {
		retired := s.Run.Retire(before.program, t.program)
		s.Run.Fit(t.program)
		k := p.interrupter(e, before, &old.Run)
		for i := range retired {
			k.Interrupt(retired[i].Call, &retired[i].Slot)
		}
	}
	return m.brains.Has(e) && m.states.Read(e).fits(t)
}

// Run implements [tree.Host].
func (k *thinker) Run(c *tree.Call, s *tree.Slot) tree.Status {
	t := k.prepare(c, s)
	outcome := k.bound.leaves[c.Index].run(t)
	if s != nil {
		s.Memo = t.Memo
	}
	k.checkLiving()
	switch outcome {
	case Success:
		return tree.Success
	case Running:
		return tree.Running
	default:
		return tree.Failure
	}
}

// Interrupt implements [tree.Host].
func (k *thinker) Interrupt(c *tree.Call, s *tree.Slot) {
	if kind := k.bound.leaves[c.Index]; kind != nil && kind.interrupt != nil && k.World.Alive(k.leaf.Entity) {
		kind.interrupt(k.prepare(c, s))
		k.checkLiving()
	}
}

// Entered implements [tree.Host].
func (k *thinker) Entered(state string) {
	if a := k.leaf.plugin.app; a.Registry.Heard(k.leaf.Entity) {
		a.Fail(a.Registry.Emit(k.leaf.Entity, "stateChanged", state))
		k.checkLiving()
	}
}

func (k *thinker) checkLiving() {
	k.Abandoned = k.Abandoned || !k.leaf.plugin.minds.brains.Has(k.leaf.Entity)
}

func (k *thinker) prepare(c *tree.Call, s *tree.Slot) *Leaf {
	t := &k.leaf
	if t.call = c; s == nil {
		t.First, t.Elapsed, t.Memo = true, 0, 0
	} else {
		t.First, t.Elapsed, t.Memo = s.Count == 0, k.Now-s.Time, s.Memo
	}
	return t
}
