package suite

import (
	"errors"
	"fmt"
	"math"
	"testing/fstest"

	"github.com/dop251/goja"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/scriptjs"
)

func behaviourWorkloads() []Workload {
	return []Workload{{Name: "script/behaviour", N: 10_000, Target: 1.3, Make: makeBehaviours}}
}

const moverBehaviour = `
import { Behaviour, vec3 } from "carina";
export default class Mover extends Behaviour {
  velocity = vec3(1, 2, 3);
  tick(dt) { this.node.position.addInPlace(this.velocity, dt); }
}`

// moverLoop is the same class on plain objects. Its vectors are indices into a
// Go slice, the cheapest thing that a native function can be given.
const moverLoop = `(function (n, addInPlace) {
  "use strict";
  class Mover {
    constructor(i) { this.node = { position: 2 * i }; this.velocity = 2 * i + 1; }
    tick(dt) { addInPlace(this.node.position, this.velocity, dt); }
  }
  const movers = Array.from({ length: n }, (_, i) => new Mover(i));
  return (dt) => { for (let i = 0; i < n; i++) movers[i].tick(dt); };
})`

func makeBehaviours(n int) (Pair, error) {
	floor, err := behaviourFloor(n)
	if err != nil {
		return Pair{}, err
	}
	a := app.New()
	closeApp := func() { _ = a.Close() }
	files := fstest.MapFS{"mover.js": {Data: []byte(moverBehaviour)}}
	if err = errors.Join(a.Assets.AssignFS("home", files), a.Use(&scene.Plugin{}, &scriptjs.Plugin{})); err != nil {
		closeApp()
		return Pair{}, err
	}
	movers := make([]ecs.Entity, n)
	for i := range movers {
		movers[i] = a.World.Spawn(scene.At(0, 0, 0), scriptjs.Script("mover.js"))
	}
	if err = errors.Join(a.RunFrames(1), a.Err()); err != nil {
		closeApp()
		return Pair{}, err
	}
	floor.Pass()
	transforms := ecs.NewMap[scene.Transform](a.World)
	engine := Side{
		// A failure shows in the sum.
		Pass: func() {
			_ = a.Systems.RunSystem("scriptjs.behaviours")
			_ = a.Systems.RunSystem("behaviour.mover.js")
		},
		Sum: func() uint64 {
			return sumMovers(n, func(i int) geom.Vec3 { return transforms.Read(movers[i]).Position })
		},
	}
	return Pair{Engine: engine, Floor: floor, Close: closeApp}, nil
}

func behaviourFloor(n int) (Side, error) {
	vectors := make([]geom.Vec3, 2*n)
	for i := range n {
		vectors[2*i+1] = geom.V3(1, 2, 3)
	}
	vm := goja.New()
	add := func(call goja.FunctionCall) goja.Value {
		p, v, scale := &vectors[call.Arguments[0].ToInteger()], &vectors[call.Arguments[1].ToInteger()], call.Arguments[2].ToFloat()
		p.X = float32(float64(p.X) + float64(float64(v.X)*scale))
		p.Y = float32(float64(p.Y) + float64(float64(v.Y)*scale))
		p.Z = float32(float64(p.Z) + float64(float64(v.Z)*scale))
		return goja.Undefined()
	}
	made, err := vm.RunString(moverLoop)
	if err == nil {
		setUp, _ := goja.AssertFunction(made)
		made, err = setUp(nil, vm.ToValue(n), vm.ToValue(add))
	}
	if err != nil {
		return Side{}, fmt.Errorf("the floor: %w", err)
	}
	loop, _ := goja.AssertFunction(made)
	dt := vm.ToValue(1.0 / 60)
	return Side{
		Pass: func() { _, _ = loop(nil, dt) },
		Sum:  func() uint64 { return sumMovers(n, func(i int) geom.Vec3 { return vectors[2*i] }) },
	}, nil
}

func sumMovers(n int, position func(i int) geom.Vec3) (sum uint64) {
	for i := range n {
		p := position(i)
		for _, x := range [...]float32{p.X, p.Y, p.Z} {
			sum = 31*sum + uint64(math.Float32bits(x))
		}
	}
	return sum
}
