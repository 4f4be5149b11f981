package physics_test

import (
	"errors"
	"fmt"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/physics"
	"github.com/carina-engine/carina/scene"
)

// A motor opens a door as far as its hinge allows.
func ExampleJoint() {
	a, p := app.New(), &physics.Plugin{}
	err := a.Use(&scene.Plugin{}, p)
	_, errDoor := a.Registry.Place("/door", scene.At(0, 1, 0), physics.Collider{Size: geom.V3(1, 2, 0.1)}, physics.RigidBody{Mass: 20})
	hinge, errHinge := a.Registry.Place("/door/hinge", scene.At(-0.5, 0, 0),
		physics.Joint{Kind: physics.HingeJoint, Max: 1.5, MotorSpeed: 1, MotorForce: 200})
	if err := errors.Join(err, errDoor, errHinge, a.RunFrames(120)); err != nil {
		fmt.Println(err)
		return
	}
	j := p.Joints.Read(hinge)
	fmt.Printf("open by %.1f radians, bearing %.0f N\n", j.Angle, j.Force.Y)
	// Output: open by 1.5 radians, bearing 196 N
}
