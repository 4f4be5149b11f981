package ai

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/carina-engine/carina/debugdraw"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/physics"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/snapshot"
)

var meshWest, meshEast = geom.V3(-4, 0, 0), geom.V3(4, 0, 0)

// twoRooms is a floor with a wall along Z, a gap of 2 m in the middle of that, and a mesh.
func twoRooms(t testing.TB) (game, ecs.Entity) {
	g := newGame(t)
	g.block(geom.V3(0, -0.5, 0), geom.V3(12, 1, 8))
	g.block(geom.V3(0, 1.5, 2.5), geom.V3(0.3, 3, 3))
	g.block(geom.V3(0, 1.5, -2.5), geom.V3(0.3, 3, 3))
	return g, g.spawn("/nav", NavMesh{})
}

var meshPlug = physics.Collider{Size: geom.V3(0.2, 5, 2)}

func (g game) wantWay(nav ecs.Entity, when string, want bool) (path MeshPath) {
	g.t.Helper()
	found, err := g.FindMeshPath(&path, nav, meshWest, meshEast, PathOptions{})
	if g.must(err); found != want {
		g.t.Errorf("%s, a way is found: %v", when, found)
	}
	return path
}

func TestMeshFollowsTheCollidersWithoutATick(t *testing.T) {
	g, nav := twoRooms(t)
	g.near("the length", g.wantWay(nav, "at first", true).Length, 8, 1e-3)
	parent := g.spawn("/props", scene.At(0, 0, 0))
	plug := g.spawn("/props/plug", meshPlug)
	g.wantWay(nav, "with a plug", false)
	var path MeshPath
	_, err := g.FindMeshPath(&path, nav, meshWest, meshEast, PathOptions{Partial: true})
	if g.must(err); !path.Partial {
		t.Error("the way is not marked partial")
	}
	g.nearVec("its end", path.Points[len(path.Points)-1], geom.V3(-0.5, 0, 0), 0.12)

	for _, step := range []struct {
		name     string
		do, undo func()
	}{
		{"its parent moved", func() { g.scene.Transforms.Get(parent).Position.Y = 9 }, func() { g.scene.Transforms.Get(parent).Position.Y = 0 }},
		{"a trigger", func() { g.physics.Colliders.Get(plug).Trigger = true }, func() { g.physics.Colliders.Get(plug).Trigger = false }},
		{"a body", func() { g.physics.Bodies.Set(plug, physics.RigidBody{}) }, func() { g.physics.Bodies.Remove(plug) }},
		{"part of an agent", func() { g.Agents.Set(parent, Agent{}) }, func() { g.Agents.Remove(parent) }},
		{"an open door", func() { g.NavDoors.Set(parent, NavDoor{Open: true}) }, func() { g.NavDoors.Remove(parent) }},
		{"out of the mask", func() { g.physics.Colliders.Get(plug).Layers, g.NavMeshes.Get(nav).Mask = 2, 1 }, func() { g.NavMeshes.Get(nav).Mask = 3 }},
	} {
		step.do()
		g.wantWay(nav, "with the plug "+step.name, true)
		step.undo()
		g.wantWay(nav, "with the plug no longer "+step.name, false)
	}
	g.World.Destroy(plug)
	g.wantWay(nav, "without the plug", true)
	g.NavMeshes.Get(nav).Radius = 1.1
	g.wantWay(nav, "for a giant", false)
}

func TestMeshBakesOnlyWhatChanged(t *testing.T) {
	g := newGame(t)
	g.floor()
	crate, nav := g.block(geom.V3(3.5, 0.5, 3.5), geom.V3(1, 1, 1)), g.spawn("/nav", NavMesh{})
	g.spawn("", scene.At(0, 5, 0), physics.Collider{}, physics.RigidBody{})
	g.spawn("", scene.At(9, 1, 0), NavDoor{Size: geom.V3(1, 2, 1)})
	g.spawn("", NavLink{To: geom.V3(0, 0, -3)})
	g.ticks(2)
	var before snapshot.Snapshot
	g.must(g.Snapshots.Take(&before))
	s := g.meshes.states[nav]
	baked, version := s.tilesBaked, s.version()
	g.scene.Transforms.Get(crate).Position.X += 0.5
	if g.ticks(5); s.tilesBaked != baked+1 || s.version() == version {
		t.Errorf("a moved crate baked %d tiles", s.tilesBaked-baked)
	}
	g.must(g.Snapshots.Restore(&before))
	if g.ticks(1); s.tilesBaked != baked+2 || s.version() != version {
		t.Errorf("after a rollback %d tiles have been baked", s.tilesBaked-baked)
	}
	var path MeshPath
	if n := testing.AllocsPerRun(5, func() {
		_, _ = g.FindMeshPath(&path, nav, geom.V3(-9, 0, -9), geom.V3(9, 0, 9), PathOptions{})
	}); n != 0 || len(path.Points) < 3 {
		t.Errorf("%v allocations for the way %v", n, path.Points)
	}
}

func TestAClosedDoorBlocks(t *testing.T) {
	for name, parts := range map[string][]any{
		"a collider": {meshPlug, NavDoor{}}, "a body": {meshPlug, physics.RigidBody{Kinematic: true}, NavDoor{}},
		"a low box": {NavDoor{Size: geom.V3(0.1, 0.1, 2)}},
	} {
		g, nav := twoRooms(t)
		door := g.spawn("/door", parts...)
		for _, open := range []bool{false, true, false} {
			g.NavDoors.Get(door).Open = open
			g.wantWay(nav, "with a door of "+name, open)
			_, hit, _ := g.RayCastMesh(nav, meshWest, meshEast)
			if end, _ := g.MoveOnMesh(nav, meshWest, meshEast); hit == open || (end == meshEast) != open {
				t.Errorf("with a door of %s that is open: %v, a move ends at %v and a ray hits: %v", name, open, end, hit)
			}
			g.ticks(1)
		}
	}
}

func TestALinkIsInItsObjectsSpace(t *testing.T) {
	g, nav := twoRooms(t)
	g.spawn("", meshPlug)
	place := scene.At(0, 0, 3)
	place.Rotation = geom.Euler(0, math.Pi/2, 0)
	link := g.spawn("/window", place, NavLink{From: geom.V3(0, 0, -1), To: geom.V3(0, 0, 1), OneWay: true})
	path := g.wantWay(nav, "with a link", true)
	if !slices.Equal(path.Links, []PathLink{{link, 1}}) {
		t.Fatalf("the links are %v", path.Links)
	}
	g.nearVec("its start", path.Points[1], geom.V3(-1, 0, 3), 1e-3)
	g.near("the length", path.Length, 2+6*math.Sqrt2, 1e-3)
	var lines debugdraw.Lines
	g.drawMeshes(&lines)
	if !slices.ContainsFunc(lines.Segments(), func(s debugdraw.Segment) bool { return s.To.Distance(geom.V3(0, 0.54, 3)) < 0.01 }) {
		t.Error("the top of its arch is not drawn")
	}
	g.NavLinks.Get(link).Closed = true
	g.wantWay(nav, "with the link closed", false)
}

func TestAMeshIsTheSameAfterALoadAndOnWorkers(t *testing.T) {
	g, nav := twoRooms(t)
	door := g.spawn("/door", meshPlug, NavDoor{})
	g.spawn("/window", NavLink{From: geom.V3(-1, 0, 3), To: geom.V3(1, 0, 3)})
	gone := g.block(geom.V3(-2, 1, 1), geom.V3(1, 2, 1))
	g.ticks(1)
	g.World.Destroy(gone)
	g.spawn("", scene.At(2, 0, 1), physics.Collider{Shape: physics.Sphere})
	g.NavDoors.Get(door).Open = true
	hash := g.hash()
	want := g.wantWay(nav, "before the load", true)
	if g.hash() != hash {
		t.Error("a query changed the hash")
	}
	var taken snapshot.Snapshot
	g.must(g.Snapshots.Take(&taken))
	data, err := g.Snapshots.Marshal(&taken)
	g.must(err)

	other := newGame(t)
	other.Systems.SetWorkers(4)
	loaded, err := other.Snapshots.Unmarshal(data)
	g.must(err)
	g.must(other.Snapshots.Restore(loaded))
	if got := other.wantWay(nav, "after the load", true); !slices.Equal(got.Points, want.Points) || other.meshes.states[nav].version() != g.meshes.states[nav].version() {
		t.Errorf("the way is %v, want %v and the same version", got.Points, want.Points)
	}
}

func TestMeshFaultsAreNamedAndMend(t *testing.T) {
	g, nav := twoRooms(t)
	nan := float32(math.NaN())
	ask := func(e ecs.Entity, from geom.Vec3, want string) {
		t.Helper()
		if _, err := g.FindMeshPath(new(MeshPath), e, from, meshEast, PathOptions{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want %q", err, want)
		}
	}
	ask(nav, geom.V3(0, nan, 0), "/nav: NavMesh: a point is")
	ask(g.spawn("/plain"), meshWest, "/plain: NavMesh: the object has none")
	usual := *g.NavMeshes.Read(nav)
	for want, spoil := range map[string]func(*NavMesh){
		"radius is NaN": func(n *NavMesh) { n.Radius = nan }, "cellSize is 0.015": func(n *NavMesh) { n.CellSize = 0.015 },
		"stepHeight is 2": func(n *NavMesh) { n.StepHeight = 2 }, "size is": func(n *NavMesh) { n.Size.X = -1 },
	} {
		spoil(g.NavMeshes.Get(nav))
		ask(nav, meshWest, want)
		*g.NavMeshes.Get(nav) = usual
	}
	sea := g.block(geom.V3(0, -9, 0), geom.V3(1e5, 1, 1e5))
	ask(nav, meshWest, "limit of 32768 tiles")
	g.spawn("/bad", NavLink{Cost: nan}, NavDoor{Size: geom.V3(1, 0, 1)})
	log := g.ticksWithErrors(2)
	for _, want := range []string{"/nav: NavMesh: the colliders cover", "/bad: NavLink: cost is NaN", "/bad: NavDoor: size is"} {
		if strings.Count(log, want) != 1 {
			t.Errorf("the log should say %q once: %s", want, log)
		}
	}
	g.World.Destroy(sea)
	g.wantWay(nav, "without the sea", true)
	if found, _ := g.FindMeshPath(new(MeshPath), nav, meshWest, geom.V3(30, 0, 0), PathOptions{}); found {
		t.Error("a goal far off the floor is reached")
	}
}

func TestAnEmptyMeshAnswersNothing(t *testing.T) {
	g := newGame(t)
	nav := g.spawn("/nav", NavMesh{})
	g.wantWay(nav, "without a level", false)
	_, near, _ := g.NearestOnMesh(nav, meshWest)
	_, picked, _ := g.RandomOnMesh(nav, meshWest, 5, 1)
	if _, hit, _ := g.RayCastMesh(nav, meshWest, meshEast); near || picked || !hit {
		t.Errorf("nearest %v, random %v, hit %v", near, picked, hit)
	}
}
