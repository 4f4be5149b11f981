package carina_test

import (
	"errors"
	"log/slog"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/carina-engine/carina"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/model"
	"github.com/carina-engine/carina/physics"
)

const physicsScript = `
import { create, lookup, destroy, physics, wait, scenes, quit } from "carina";
const refusal = (f) => { try { f(); return "accepted" } catch (e) { return e.message } };

const floor = create("Shape", "/game/floor", { shape: "plane", size: 20, Collider: {} });
const hit = physics.rayCast([1, 5, 0], [0, -2, 0]);
console.log(hit.node === floor, hit.point, hit.distance, physics.rayCast([1, 5, 0], [0, -1, 0], { ignore: floor }));
console.log(refusal(() => physics.rayCast([0, 0, 0], [0, 0, 0])));
console.log(refusal(() => floor.add("RigidBody", { mass: 0 })));

const ball = create("Shape", "/game/ball", { shape: "sphere", position: [0, 3, 0], Collider: { friction: 0 }, RigidBody: { lockRotation: { x: true } } });
ball.add("Script", { source: "home:ball.js" });
const coin = create("Collider", "/game/coin", { trigger: true, position: [0, 1.5, 0] });
coin.on("enter", () => destroy(coin));
console.log(physics.overlap({ shape: "sphere", size: 1.2, position: [0, 2, 0] }, { triggers: true }).map((n) => n.name).sort().join());
console.log(physics.shapeCast({ position: [5, 3, 0] }, [-1, 0, 0]).body.name, Math.round(ball.totalMass), ball.mass === 0);
(async () => {
  await wait(1.5);
  console.log(ball.touching().map((n) => n.name).join(), ball.asleep, physics.moving);
  scenes.save(lookup("/game"), "user:a.scene.json");
  destroy("/game");
  scenes.instantiate("user:a.scene.json", "/again");
  const again = lookup("/again/ball");
  console.log(again.friction, again.lockRotation.x, Math.round(again.totalMass), physics.rayCastAll([0, 5, 0], [0, -1, 0]).length);
  quit();
})();`

const physicsBehaviour = `
import { Behaviour } from "carina";
export default class extends Behaviour {
  signal(name, other, impulse) { console.log(name, other.alive ? other.name : "gone", impulse > 300); }
}`

func TestPhysicsFromScripts(t *testing.T) {
	g, out := openWithServices(t, fstest.MapFS{"main.js": {Data: []byte(physicsScript)}, "ball.js": {Data: []byte(physicsBehaviour)}}), new(strings.Builder)
	g.Stdout = out
	const want = `true [1, 0, 0] 5 null
physics.rayCast: the direction is {0 0 0}, but must be finite and have a length
/game/floor.RigidBody: mass is 0, but must be from 1e-06 to 1e+12 kg; leave it out to take it from the shape, or leave out the RigidBody for a thing that never moves
ball,coin
ball 52 true
enter coin false
exit gone false
enter floor false
hit floor true
floor true 0
0 true 52 2
enter floor false
`
	if err := playToTheEnd(g); err != nil || out.String() != want {
		t.Errorf("printed %s: %v", out, err)
	}
}

// Two tetrahedra, 4 m apart, whose tips are at a height.
func pillars(height string) []byte {
	one := func(name, x0, x1 string) string {
		return "o " + name + "\nv " + x0 + " 0 0\nv " + x1 + " 0 0\nv " + x0 + " 0 1\nv " + x0 + " " + height + " 0\n" +
			"f -4 -3 -2\nf -4 -1 -3\nf -4 -2 -1\nf -3 -1 -2\n"
	}
	return []byte(one("left", "-2", "-1") + one("right", "2", "3"))
}

func TestCollidersFromAModelFollowItsFile(t *testing.T) {
	g := openWithServices(t, fstest.MapFS{})
	must := func(err error) {
		if t.Helper(); err != nil {
			t.Fatal(err)
		}
	}
	must(g.Assets.Write("user:a.obj", pillars("2")))
	must(g.Assets.Write("user:b.obj", pillars("8")))
	e := g.Spawn("/pillars", model.New("user:a.obj"), physics.Collider{})
	tops := func(when string, pillar, gap float32) {
		t.Helper()
		for x, want := range map[float32]float32{2.25: pillar, 0: gap} {
			hit, _ := g.Physics.RayCast(geom.V3(x, 20, 0.25), geom.V3(0, -1, 0), physics.Unlimited, physics.Query{})
			if d := hit.Point.Y - want; d*d > 1e-6 {
				t.Errorf("%s, the top at %v is %v, want %v", when, x, hit.Point.Y, want)
			}
		}
	}
	for shape, want := range map[physics.ShapeKind][2]float32{
		physics.Auto: {1, 0}, physics.Mesh: {1, 0}, physics.Hulls: {1, 0}, physics.Hull: {1, 1.5}, physics.Box: {2, 2},
	} {
		g.Physics.Colliders.Get(e).Shape = shape
		tops("as "+shape.Names()[shape], want[0], want[1])
	}
	g.Physics.Colliders.Get(e).Shape = physics.Auto
	tops("before a reload", 1, 0)
	must(g.Assets.Write("user:a.obj", append(pillars("4"), '\n')))
	g.Assets.Refresh()
	g.Assets.Update()
	tops("after a reload", 2, 0)
	g.World.Set(e, model.New("user:b.obj"))
	tops("with another file", 4, 0)
	g.World.Set(e, physics.RigidBody{})
	if mass := g.Physics.Mass(e); mass < 266 || mass > 267 {
		t.Errorf("two tetrahedra of 8/6 cubic metres weigh %v", mass)
	}

	g.World.Remove(e, g.Physics.Bodies.ID(), g.Physics.Colliders.ID())
	right, err := g.Models.Node(e, "right")
	must(err)
	g.World.Set(right, physics.Collider{Shape: physics.Hull})
	g.Scene.Transforms.Get(right).Position.Y++
	tops("on a raised node", 5, 0)
	g.World.Set(e, model.New("user:a.obj"))
	must(g.RunFrames(1))
	tops("on a node of another file", 3, 0)
}

const physicsOptionsScript = `
import { create, physics, quit } from "carina";
const refusal = (f) => { try { f(); return "accepted" } catch (e) { return e.message } };
const [a, b, c] = [1, 2, 1].map((layers, i) => create("Collider", "/game/" + "abc"[i], { position: [0, -2 * i, 0], layers }));
const first = (options) => physics.rayCast([0, 9, 0], [0, -1, 0], options)?.node.name ?? "none";
console.log([{}, { distance: 0 }, { distance: Infinity }, { mask: 0 }, { mask: ~1 }, { ignore: a }, { ignore: [a, b] }, { ignore: null }].map(first).join());
console.log(physics.overlap({}).length, physics.overlap({}, { mask: 0 }).length, physics.rayCastAll([0, 9, 0], [0, -1, 0], { mask: 0 }).length,
  physics.shapeCast({ position: [0, 9, 0] }, [0, -1, 0], { distance: 0 }));
console.log(refusal(() => physics.overlap({ size: 0 })));
c.mask = ~2;
c.layers = 1 << 31;
console.log(c.mask, c.layers, create("Character", "/game/hero", { mask: ~2 }).mask, physics.fire([0, 50, 0], [0, 1, 0], { mask: ~2 }).mask);
a.add("RigidBody");
console.log(refusal(() => create("Joint", "/game/a/bad", { axis: [0, 0, 0] })).includes("must have a length"));
const joint = create("Joint", "/game/a/joint", { other: "/game/b" });
console.log(joint.other === b, joint.axis, refusal(() => { joint.other = "/game/nobody" }).includes("nobody"));
quit();`

func TestPhysicsOptionsMeanWhatTheySay(t *testing.T) {
	g, out := openWithServices(t, fstest.MapFS{"main.js": {Data: []byte(physicsOptionsScript)}}), new(strings.Builder)
	g.Stdout = out
	const want = `a,none,a,none,b,b,c,a
1 0 0 null
physics.overlap: size is {0 0 0}, but must be above 0 and at most 1e+06 each way
4294967293 2147483648 4294967293 4294967293
true
true [0, 1, 0] true
`
	if err := playToTheEnd(g); err != nil || out.String() != want {
		t.Errorf("printed %s: %v", out, err)
	}
}

func TestABadBodySpawnedInPlayIsLoggedOnce(t *testing.T) {
	g, log := carina.New(carina.Config{Mode: carina.Headless, Assets: fstest.MapFS{}}), new(strings.Builder)
	g.Log = slog.New(slog.NewTextHandler(log, nil))
	if err := g.Open(); err != nil {
		t.Fatal(err)
	}
	g.Spawn("/bad", physics.Collider{}, physics.RigidBody{Mass: -1})
	if err := errors.Join(g.Systems.StepTick(), g.Systems.StepTick(), g.Close()); err != nil || strings.Count(log.String(), "mass is -1") != 1 {
		t.Errorf("the log has %q: %v", log, err)
	}
}
