package carina_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/carina-engine/carina"
	"github.com/carina-engine/carina/model"
)

func TestASpawnedModelHasItsNodesAndRunsTheirScripts(t *testing.T) {
	g := carina.New(carina.Config{Mode: carina.Headless, Assets: fstest.MapFS{
		"a.gltf": {Data: []byte(`{"asset": {"version": "2.0"},
			"nodes": [{"name": "door", "extras": {"Script": "door.js", "Script.props": "{\"code\": 7}", "team": "red"}}]}`)},
		"door.js": {Data: []byte(`import { Behaviour } from "carina";
		export default class extends Behaviour {
			props = { code: 0 };
			start() { console.log(this.node.path, this.props.code, this.node.extras.team); }
		}`)},
	}})
	g.Spawn("/game/house", model.New("a.gltf"))
	if _, err := g.Registry.Find("/game/house/door"); err != nil {
		t.Error(err)
	}
	if status, out, log := execute(g, "--frames", "3"); status != 0 || strings.TrimSpace(out) != "/game/house/door 7 red" {
		t.Errorf("status %d, with %q and the log %q", status, out, log)
	}
}
