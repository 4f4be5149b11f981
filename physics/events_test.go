package physics_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/physics"
	"github.com/carina-engine/carina/scene"
)

func (g game) listenTo(e ecs.Entity, signal string, call func(other ecs.Entity, args []any)) {
	_, err := g.Registry.Listen(e, signal, func(args []any) error {
		other, _ := args[0].(ecs.Entity)
		call(other, args)
		return nil
	})
	g.must(err)
}

// diary notes the enters and exits of an entity.
func (g game) diary(e ecs.Entity) *strings.Builder {
	notes := new(strings.Builder)
	for _, signal := range []string{"enter", "exit"} {
		g.listenTo(e, signal, func(other ecs.Entity, _ []any) { fmt.Fprintf(notes, "%s %s;", signal, g.Registry.Name(other)) })
	}
	return notes
}

func TestACompoundEntersAndExitsOnce(t *testing.T) {
	g := newGame(t)
	floor := g.floor()
	gate := g.spawn("/gate", scene.At(0, 4, 0), physics.Collider{Trigger: true, Size: geom.V3(9, 1, 9)})
	body := g.spawn("/body", scene.At(0, 7, 0), physics.RigidBody{})
	g.spawn("/body/left", scene.At(-1, 0, 0), physics.Collider{})
	g.spawn("/body/right", scene.At(1, 0, 0), physics.Collider{})
	g.spawn("/body/head", scene.At(0, 1, 0), physics.Collider{})
	ofGate, ofBody := g.diary(gate), g.diary(body)
	g.ticks(45)
	if got := g.Touching(nil, gate); !slices.Equal(got, []ecs.Entity{body}) {
		t.Errorf("the gate holds %v", got)
	}
	g.ticks(100)
	if got := g.Touching(nil, body); !slices.Equal(got, []ecs.Entity{floor}) {
		t.Errorf("asleep, the body touches %v", got)
	}
	g.World.Destroy(floor)
	g.ticks(1)
	if ofGate.String() != "enter body;exit body;" || ofBody.String() != "enter gate;exit gate;enter floor;exit ;" {
		t.Errorf("the gate heard %q, and the body %q", ofGate, ofBody)
	}
}

func TestAHitTellsItsPointNormalAndImpulse(t *testing.T) {
	g := newGame(t)
	floor := g.floor()
	ball := g.spawn("/ball", scene.At(2, 1, 3), physics.RigidBody{Mass: 2, GravityScale: physics.None, Velocity: geom.V3(0, -5, 0)})
	skin := g.spawn("/ball/skin", physics.Collider{Shape: physics.Sphere, Restitution: 0.5})
	reader, heard := g.Events.Reader("test"), 0
	for e, up := range map[ecs.Entity]float32{ball: 1, skin: 1, floor: -1} {
		g.listenTo(e, "hit", func(_ ecs.Entity, args []any) {
			heard++
			g.near("the impulse", float32(args[1].(float64)), 2*5*1.5, 0.5)
			g.nearVec("the point", args[2].(geom.Vec3), geom.V3(2, 0, 3), 0.06)
			g.nearVec("the normal", args[3].(geom.Vec3), geom.V3(0, up, 0), 1e-3)
		})
	}
	g.ticks(30)
	var kinds []physics.EventKind
	for _, v := range reader.Read() {
		if other, _ := v.Other(floor); other == ball {
			kinds = append(kinds, v.Kind)
		}
	}
	if heard != 3 || !slices.Equal(kinds, []physics.EventKind{physics.Entered, physics.Struck, physics.Exited}) {
		t.Errorf("heard %d hits; the events are %v", heard, kinds)
	}
}

func TestAHandlerMayChangeAnything(t *testing.T) {
	g := newGame(t)
	g.floor()
	coin := g.spawn("/coin", scene.At(0, 2, 0), physics.Collider{Trigger: true, Size: geom.V3(9, 1, 9)})
	a, b := g.crate("/a", -2, 3.2, 0), g.crate("/b", 2, 3.2, 0)
	taken, copied := 0, ecs.Entity{}
	g.listenTo(coin, "enter", func(other ecs.Entity, _ []any) {
		taken++
		g.World.Destroy(coin)
		copied = g.World.Clone(other)
		g.scene.Transforms.Get(copied).Position = geom.V3(7, 4, 0)
		g.near("in the handler, the copy's top", g.topAt(7, 0), 4.5, 1e-3)
		g.Bodies.Remove(other)
		g.Colliders.Remove(other)
	})
	ofA, ofB := g.diary(a), g.diary(b)
	g.ticks(90)
	if taken != 1 || ofA.Len() > 0 || ofB.String() != "enter ;exit ;enter floor;" {
		t.Errorf("taken %d times; a heard %q, and b %q", taken, ofA, ofB)
	}
	g.nearVec("the copy", g.at(copied), geom.V3(7, 0.5, 0), 0.01)
}

func TestQueriesSeeThingsAsTheyAreNow(t *testing.T) {
	g := newGame(t)
	near, far := g.crate("", 2, 0, 0), g.spawn("", scene.At(5, 0, 0), physics.Collider{Layers: 2})
	gate := g.spawn("", scene.At(1, 0, 0), physics.Collider{Trigger: true})
	along := geom.V3(1e-30, 0, 0)
	for _, c := range []struct {
		q        physics.Query
		distance float32
		want     []ecs.Entity
	}{
		{physics.Query{}, physics.Unlimited, []ecs.Entity{near, far}},
		{physics.Query{Mask: 2}, 9, []ecs.Entity{far}},
		{physics.Query{Ignore: []ecs.Entity{near}}, 9, []ecs.Entity{far}},
		{physics.Query{}, 4, []ecs.Entity{near}},
		{physics.Query{Triggers: true}, 9, []ecs.Entity{gate, near, far}},
	} {
		q, want := c.q, c.want
		var got []ecs.Entity
		for _, hit := range g.RayCastAll(nil, geom.Vec3{}, along, c.distance, q) {
			got = append(got, hit.Entity)
		}
		if first, _ := g.RayCast(geom.Vec3{}, along, c.distance, q); !slices.Equal(got, want) || first.Entity != want[0] {
			t.Errorf("%+v finds %v, first %v; want %v", q, got, first.Entity, want)
		}
	}
	g.scene.Transforms.Get(near).Position.X = 9
	hit, _ := g.ShapeCast(physics.Volume{Shape: physics.Sphere, Size: geom.V3(2, 2, 2)}, along, physics.Unlimited, physics.Query{})
	g.near("a sphere goes", hit.Distance, 3.5, 0.01)
	g.nearVec("to", hit.Point, geom.V3(4.5, 0, 0), 0.01)
	g.nearVec("which faces", hit.Normal, geom.V3(-1, 0, 0), 0.01)
	if got := g.Overlap(nil, physics.Volume{Size: geom.V3(4, 1, 1), Position: geom.V3(7, 0, 0)}, physics.Query{}); !slices.Equal(got, []ecs.Entity{near, far}) {
		t.Errorf("a box overlaps %v", got)
	}
}

func TestIgnoreAndOwnerCoverAllThatIsUnderThem(t *testing.T) {
	g := newGame(t)
	g.must(g.SetGravity(geom.Vec3{}))
	hero := g.spawn("/hero", scene.At(0, -1, 0), physics.Character{})
	gun := g.spawn("/hero/gun", scene.At(1, 1, 0), physics.Collider{})
	g.spawn("/hero/shield", scene.At(2, 1, 0), physics.Collider{}, physics.RigidBody{Kinematic: true, AngularVelocity: geom.V3(1, 0, 0)})
	house := g.spawn("/house", scene.At(4, 0, 0))
	door, wall := g.spawn("/house/door", scene.At(0, 0, 0), physics.Collider{}), g.spawn("", scene.At(6, 0, 0), physics.Collider{})
	from, along := geom.V3(-2, 0, 0), geom.V3(1, 0, 0)
	for want, ignore := range map[ecs.Entity][]ecs.Entity{hero: {gun}, door: {hero, {}}, wall: {house, hero}} {
		if hit, _ := g.RayCast(from, along, 20, physics.Query{Ignore: ignore}); hit.Entity != want {
			t.Errorf("past %v a ray finds %v, want %v", ignore, hit.Entity, want)
		}
	}
	events := g.Events.Reader("test")
	for _, owner := range []ecs.Entity{hero, gun} {
		g.Fire(from, physics.Projectile{Velocity: along.Mul(600), Owner: owner})
		g.ticks(1)
		if heard := events.Read(); !slices.ContainsFunc(heard, func(v physics.Event) bool { return v.Projectile && v.B == door }) {
			t.Errorf("the shot of %v missed the door: %+v", owner, heard)
		}
	}
}

func TestAQueryOfNoLengthOrSizeFindsNothing(t *testing.T) {
	g := newGame(t)
	g.floor()
	from, down := geom.V3(0, 0.3, 0), geom.V3(0, -1, 0)
	_, ray := g.RayCast(from, down, 0, physics.Query{})
	_, shape := g.ShapeCast(physics.Volume{Size: geom.V3(0.1, 0.1, 0.1), Position: from}, down, 0, physics.Query{})
	all, near := g.RayCastAll(nil, from, down, 0, physics.Query{}), g.Overlap(nil, physics.Volume{Position: from}, physics.Query{})
	if ray || shape || len(all)+len(near) > 0 {
		t.Errorf("found %v, %v, %v and %v", ray, shape, all, near)
	}
}
