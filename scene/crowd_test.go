package scene_test

import (
	"math/rand/v2"
	"testing"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/scene"
)

// Whether or not the crowd moves decides how children are reached, and a parent
// that goes back to an earlier place must not pass for one that stayed.
func TestChildrenFollowTheirParentsBesideACrowd(t *testing.T) {
	f, r := open(t), rand.New(rand.NewPCG(1, 2))
	defer f.Close()
	var movers []ecs.Entity
	for _, children := range []int{1, 1, 60} {
		parent := f.World.Spawn(scene.At(0, 0, 0))
		for range children {
			f.child(f.child(parent, randomTransform(r)), randomTransform(r), scene.Bounds{})
		}
		movers = append(movers, parent)
	}
	movers = append(movers, f.child(movers[0], scene.At(0, 0, 0)))
	for range 200 {
		f.World.Spawn(scene.At(0, 0, 0), tag{})
	}
	crowd := ecs.NewQuery1[scene.Transform](f.World, ecs.With[tag]())
	for range 300 {
		if r.IntN(3) == 0 {
			for _, place := range crowd.Each() {
				place.Position.X = r.Float32()
			}
		}
		f.World.Set(movers[[]int{0, 0, 0, 1, 1, 2, 3}[r.IntN(7)]], scene.At(float32(r.IntN(2)), 0, 0))
		f.must(f.RunFrames(1))
		f.checkColumns()
	}
}
