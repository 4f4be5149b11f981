package ai

import (
	"testing"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/snapshot"
)

// Half the agents take paths and half the field. The near door shuts before they get there.
func TestAgentsOnAChangingGridArriveAlikeAfterALoad(t *testing.T) {
	g := newGame(t)
	var agents []ecs.Entity
	e, goal := g.spawn("", NavGrid{Columns: 16, Rows: 12}), g.spawn("", scene.At(13, 0, 2), FlowField{})
	g.must(g.FillCells(e, Cell{8, 2}, Cell{8, 8}, 0))
	for i := range 8 {
		agents = append(agents, g.spawn("", scene.At(1, 0, float32(i)+1), Agent{Radius: 0.3}))
		if a := g.Agents.Get(agents[i]); i%2 == 0 {
			a.Flow(goal)
		} else {
			a.GoTo(g.at(goal))
		}
	}
	g.ticks(30)
	g.must(g.FillCells(e, Cell{8, 0}, Cell{8, 1}, 0))
	g.ticks(30)
	var saved snapshot.Snapshot
	g.must(g.Snapshots.Take(&saved))
	data, err := g.Snapshots.Marshal(&saved)
	g.must(err)
	for range 700 {
		g.ticks(1)
		for _, e := range agents {
			if at := g.at(e); at.X > 7.61 && at.X < 9.39 && at.Z < 9.39 {
				t.Fatalf("an agent is at %v, within the wall's clearance", at)
			}
		}
	}
	const queue = 8 * 0.6 // an agent also arrives by meeting one that has
	for _, e := range agents {
		if g.nearVec("an agent", g.at(e), geom.V3(13, 0, 2), queue); g.at(e).X < 9 || g.Agents.Read(e).Progress() != Arrived {
			t.Errorf("at %v its progress is %v", g.at(e), g.Agents.Read(e).Progress())
		}
	}
	other := newGame(t)
	other.Systems.SetWorkers(4)
	loaded, err := other.Snapshots.Unmarshal(data)
	g.must(err)
	g.must(other.Snapshots.Restore(loaded))
	if other.ticks(700); other.hash() != g.hash() {
		t.Error("the hash differs after a load on four workers")
	}
}
