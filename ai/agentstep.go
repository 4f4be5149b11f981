package ai

import (
	"cmp"
	"errors"
	"slices"
	"sync"

	"github.com/carina-engine/carina/ai/internal/near"
	"github.com/carina-engine/carina/ai/internal/orca"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/physics"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/systems"
)

// How many agents, and how many searches, a worker takes at a time.
const (
	walkerGrain = 128
	searchGrain = 4
)

// flowing is a surface that knows the way to one goal from everywhere.
type flowing interface {
	surface
	// onward returns a point to walk straight towards from a walkable one, and
	// the metres from the latter to the goal. It is false where no way leads there.
	onward(at geom.Vec3) (towards geom.Vec3, remaining float32, ok bool)
	// goal returns where the ways end.
	goal() geom.Vec3
}

// crowd is the working memory of the agents' tick, which has four steps: gather
// the agents, search for some paths, walk all at once, and put them where they
// got to. Each agent walks among the others as they were at the start, so
// neither the order nor the number of workers changes anything.
type crowd struct {
	all        *ecs.Query
	characters *ecs.Query   // that are no agents
	surfaces   []*ecs.Query // in the order in which they are the default
	budget     *searchBudget
	dt         float32
	seed, tick uint64

	walkers  []walker
	discs    []disc  // the walkers', then the other characters'
	byPlace  []int32 // the discs, with neighbours together
	searches []int32
	grounds  []ground
	frame    parentFrame
	gathered map[geom.Vec2]float32 // for each goal, the squared radii of those who have arrived
	bodies   neighbours
	between  []physics.Hit

	search, walk func(lo, hi int)
	lock         sync.Mutex
	spare        []*steering

	news     []agentNews
	waiting  []awaited
	settling []awaited
}

// walker is one agent's part of a tick.
type walker struct {
	entity    ecs.Entity
	a         *Agent
	character *physics.Character
	ground    *ground
	at        geom.Vec3 // where its object has its feet
	girth     float32   // the radius of its target
	contact   contact
	moved     bool
	news      newsKind
	detail    int32      // of the news: a reason, or a patrol's point
	link      ecs.Entity // that it has set out on
}

// ground is a surface, as it is in this tick.
type ground struct {
	entity  ecs.Entity // zero for the default
	surface surface    // nil for open ground
	flow    flowing
	version uint64
	err     error
}

// steering is one goroutine's working memory.
type steering struct {
	scratch    scratch
	way        []waypoint
	hits       []near.Hit
	firm, soft []orca.Limit
	solver     orca.Solver
}

// parentFrame remembers the last parent's place, which siblings share.
type parentFrame struct {
	parent          ecs.Entity
	known, identity bool
	world, inverse  geom.Affine
}

func (p *Plugin) frameAbove(e ecs.Entity) *parentFrame {
	f := &p.crowd.frame
	if parent := p.app.World.Parent(e); !f.known || parent != f.parent {
		f.parent, f.known, f.world = parent, true, geom.Identity()
		if !parent.IsZero() {
			f.world = p.scene.WorldOf(parent)
		}
		if f.identity = f.world == geom.Identity(); !f.identity {
			f.inverse = f.world.Inverse()
		}
	}
	return f
}

func (f *parentFrame) place(t *scene.Transform) geom.Vec3 {
	if f.identity {
		return t.Position
	}
	return f.world.Point(t.Position)
}

func (c *crowd) borrow() *steering {
	c.lock.Lock()
	defer c.lock.Unlock()
	if len(c.spare) == 0 {
		return new(steering)
	}
	s := c.spare[len(c.spare)-1]
	c.spare = c.spare[:len(c.spare)-1]
	return s
}

func (c *crowd) giveBack(s *steering) {
	c.lock.Lock()
	defer c.lock.Unlock()
	c.spare = append(c.spare, s)
}

func (p *Plugin) stepAgents(t systems.Tick) {
	c := &p.crowd
	c.dt, c.seed, c.tick = t.Dt, t.Rand.Uint64(), t.Number
	p.gatherAgents()
	c.chooseSearches()
	t.For(len(c.searches), searchGrain, c.search)
	c.bodies.build(c.discs)
	c.countGathered()
	c.byPlace = c.bodies.small.ByPlace(c.byPlace[:0])
	t.For(len(c.byPlace), walkerGrain, c.walk)
	p.putAgents()
	p.announceAgents()
}

// groundOf returns the surface of an entity, or the default one.
func (p *Plugin) groundOf(e ecs.Entity) *ground {
	c := &p.crowd
	for i := range c.grounds {
		if c.grounds[i].entity == e {
			return &c.grounds[i]
		}
	}
	g := ground{entity: e}
	if e.IsZero() {
		for _, q := range c.surfaces {
			if e.IsZero() {
				e, _ = q.First()
			}
		}
	} else if !p.app.World.Alive(e) {
		g.err = errSurfaceGone
	}
	if !e.IsZero() && g.err == nil {
		if g.surface, g.err = p.surfaceOf(e); g.err != nil {
			g.err = p.fault(e, "as a surface", g.err)
		} else {
			g.version = mixSeed(g.surface.version(), e.Bits())
			g.flow, _ = g.surface.(flowing)
		}
	}
	c.grounds = append(c.grounds, g)
	return &c.grounds[len(c.grounds)-1]
}

var (
	errSurfaceGone = errors.New("its surface has been destroyed")
	errNoFlow      = errors.New("what it was told to flow along is no FlowField")
)

func (p *Plugin) gatherAgents() {
	c := &p.crowd
	c.walkers, c.discs, c.searches, c.grounds, c.news = c.walkers[:0], c.discs[:0], c.searches[:0], c.grounds[:0], c.news[:0]
	c.frame.known = false
	for chunk := range c.all.Chunks() {
		agents, places := p.Agents.Column(chunk), p.scene.Transforms.ReadColumn(chunk)
		characters := p.physics.Characters.ReadColumn(chunk)
		for i, e := range chunk.Entities() {
			a := &agents[i]
			a.setDefaults()
			w := walker{entity: e, a: a, at: p.frameAbove(e).place(&places[i])}
			if characters != nil {
				w.character = &characters[i]
			} else {
				w.at.Y -= a.Lift
			}
			if err := p.admit(&w); err != nil {
				p.sideline(&w, err)
				continue
			}
			a.reported = false
			c.walkers = append(c.walkers, w)
			added := &c.walkers[len(c.walkers)-1]
			if p.brief(added); a.route.wanted && !a.Paused && !a.stride.leap.underway() {
				c.searches = append(c.searches, int32(len(c.walkers)-1))
			}
			c.discs = append(c.discs, added.disc())
		}
	}
	for chunk := range c.characters.Chunks() {
		characters, places := p.physics.Characters.ReadColumn(chunk), p.scene.Transforms.ReadColumn(chunk)
		for i, e := range chunk.Entities() {
			if k := &characters[i]; k.Layers != 0 && k.Radius > 0 && k.Radius <= agentSize {
				at := p.frameAbove(e).place(&places[i])
				c.discs = append(c.discs, disc{at: at, home: planar(at), velocity: planar(k.Velocity()), radius: k.Radius, fixed: true})
			}
		}
	}
}

// admit checks an agent and finds its ground.
func (p *Plugin) admit(w *walker) error {
	a := w.a
	if a.stride.owner != w.entity {
		a.route, a.stride = route{}, stride{owner: w.entity, feet: w.at, home: w.at}
	}
	if err := a.check(); err != nil {
		return err
	}
	if !inWorld(w.at) {
		return checkAgentPoint("its position", w.at)
	}
	o := &a.order
	if o.progress == Underway && !o.begun {
		if err := o.check(w.entity); err != nil {
			return err
		}
	}
	if o.task == TaskFlow && o.progress == Underway && p.app.World.Alive(o.target) {
		if w.ground = p.groundOf(o.target); w.ground.flow == nil {
			return cmp.Or(w.ground.err, errNoFlow)
		}
	} else {
		w.ground = p.groundOf(a.Surface)
	}
	// The default surface has gone, and open ground would lead it through the walls.
	if w.ground.surface == nil && a.stride.version != 0 && o.progress == Underway && o.task != TaskFlow {
		a.stride.version = 0
		return cmp.Or(w.ground.err, errSurfaceGone)
	}
	return w.ground.err
}

// sideline stands a faulty agent still, and reports it once.
func (p *Plugin) sideline(w *walker, err error) {
	a := w.a
	if !a.reported || a.order.progress == Underway {
		p.fail(w.entity, "Agent", err)
	}
	a.reported, a.stride.placed = true, false
	a.stride.wish, a.stride.velocity, a.stride.leap, a.stride.claim = geom.Vec2{}, geom.Vec3{}, leap{}, claim{}
	if a.order.progress == Underway {
		w.giveUp(reasonFault)
		a.order = order{task: a.order.task, progress: GaveUp, number: a.order.number}
		p.crowd.note(w)
	}
	p.releaseCharacter(w)
}

// chooseSearches keeps the searches that have waited longest, within the budget.
func (c *crowd) chooseSearches() {
	most := c.budget.perTick()
	if len(c.searches) <= most {
		return
	}
	slices.SortFunc(c.searches, func(i, j int32) int {
		return cmp.Or(cmp.Compare(c.walkers[j].a.route.waited, c.walkers[i].a.route.waited), cmp.Compare(i, j))
	})
	for _, i := range c.searches[most:] {
		c.walkers[i].a.route.waited++
	}
	c.searches = c.searches[:most]
}

func (c *crowd) searchSome(lo, hi int) {
	s := c.borrow()
	defer c.giveBack(s)
	for _, i := range c.searches[lo:hi] {
		if w := &c.walkers[i]; w.settle(s) {
			w.search(s, mixSeed(c.seed, w.entity.Bits()))
		}
	}
}

// putAgents writes what came of the walk to transforms and characters.
func (p *Plugin) putAgents() {
	c := &p.crowd
	c.frame.known = false
	for i := range c.walkers {
		w := &c.walkers[i]
		if !w.link.IsZero() {
			p.beginLeap(w)
		}
		c.note(w)
		if !w.moved {
			p.releaseCharacter(w)
			continue
		}
		a, st := w.a, &w.a.stride
		t, f := p.scene.Transforms.Get(w.entity), p.frameAbove(w.entity)
		if w.character == nil || st.leap.seconds > 0 {
			p.putFeet(w, t, f)
		} else {
			p.steerCharacter(w)
		}
		if a.TurnSpeed > 0 && (a.order.progress == Underway || st.leap.seconds > 0) {
			// Leaning to the wish keeps a jostled agent from spinning.
			way := st.wish.Mul(0.5).Add(planar(st.velocity))
			if !f.identity {
				way = planar(f.inverse.Vector(geom.V3(way.X, 0, way.Y)))
			}
			t.Rotation = turnToward(t.Rotation, way, float32(a.TurnSpeed*c.dt))
		}
		if !st.leap.underway() {
			st.leap = leap{}
		}
	}
}

func (p *Plugin) putFeet(w *walker, t *scene.Transform, f *parentFrame) {
	to := w.a.stride.feet
	if w.character == nil {
		to.Y += w.a.Lift
	} else {
		p.releaseCharacter(w)
		p.physics.Characters.Get(w.entity).Launch(geom.Vec3{}) // or its fall would add up
	}
	if !f.identity {
		to = f.inverse.Point(to)
	}
	if to.IsFinite() { // a parent may have no size
		t.Position = to
	}
}

// steerCharacter also draws it back to its feet's place on the surface.
func (p *Plugin) steerCharacter(w *walker) {
	const pull = 6 // a second
	st := &w.a.stride
	off := planar(st.feet.Sub(w.at)).Sub(planar(st.velocity).Mul(p.crowd.dt))
	walk := planar(st.velocity).Add(off.Mul(pull))
	if most, speed := float32(1.2*w.a.Speed), walk.Len(); speed > most {
		walk = walk.Mul(most / speed)
	}
	p.physics.Characters.Get(w.entity).Walk, st.steered = geom.V3(walk.X, 0, walk.Y), true
}

// releaseCharacter stops a character that the agent was steering, and then
// leaves its Walk to the game.
func (p *Plugin) releaseCharacter(w *walker) {
	if w.a.stride.steered && w.character != nil {
		p.physics.Characters.Get(w.entity).Walk = geom.Vec3{}
	}
	w.a.stride.steered = false
}
