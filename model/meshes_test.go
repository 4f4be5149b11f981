package model_test

import (
	"testing"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/meshes"
	"github.com/carina-engine/carina/model"
)

func TestOtherFeaturesGetAFilesParts(t *testing.T) {
	g := newGame(t)
	g.write("a.obj", "v 0 0 0\nv 2 0 0\nv 0 3 0\nf 1 2 3\n")
	source := meshes.Of(g.World, g.Snapshots)
	parts, err := source.Load(source.Shown(g.World.Spawn(model.New("a.obj"))))
	if g.ok(err); len(parts) != 1 || parts[0].Matrix.Point(parts[0].Mesh.Positions[2]) != geom.V3(0, 3, 0) {
		t.Errorf("got %+v", parts)
	}
	if _, err := source.Load("a.obj", 2); err == nil {
		t.Error("a part that the file lacks is no error")
	}
}
