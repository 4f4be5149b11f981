package ai

import (
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/debugdraw"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/testenv"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/snapshot"
)

// gridPath has no points if there is no way.
func (g game) gridPath(e ecs.Entity, from, to Cell, options GridOptions) (path GridPath) {
	g.t.Helper()
	_, err := g.FindGridPath(&path, e, from, to, options)
	g.must(err)
	return path
}

func (g game) cellCost(e ecs.Entity, c Cell) float32 {
	g.t.Helper()
	cost, err := g.CellCost(e, c)
	g.must(err)
	return cost
}

func TestGridPathsHaveThePublishedLengths(t *testing.T) {
	g, dir := newGame(t), testenv.Shared(t, "maps")
	g.must(g.Assets.AssignDir("maps", dir))
	files, _ := filepath.Glob(filepath.Join(dir, "*.map.scen"))
	var path GridPath
	solved, worst := 0, 0.0
	for _, file := range files {
		text, err := os.ReadFile(file)
		g.must(err)
		e := g.spawn("", NavGrid{Source: asset.ID("maps:" + strings.TrimSuffix(filepath.Base(file), ".scen"))})
		for row := range slices.Chunk(strings.Fields(string(text))[2:], 9) {
			var v [5]float64
			for i := range v {
				v[i], err = strconv.ParseFloat(row[4+i], 64)
				g.must(err)
			}
			if solved++; testing.Short() && solved%8 != 0 {
				continue
			}
			found, err := g.FindGridPath(&path, e, Cell{int(v[0]), int(v[1])}, Cell{int(v[2]), int(v[3])}, GridOptions{})
			if worst = max(worst, math.Abs(path.Length-v[4])); err != nil || !found || worst > 0.01 {
				t.Fatalf("%v: got %v, %v", row, path.Length, err)
			}
		}
	}
	if t.Logf("the greatest difference is %.4f", worst); solved != 8450 {
		t.Errorf("there were %d scenarios, want 8450", solved)
	}
}

func TestGridOptions(t *testing.T) {
	g := newGame(t)
	e := g.spawn("", NavGrid{Columns: 6, Costs: []float32{
		1, 9, 1, 1, 0, 1,
		1, 1, 1, 1, 0, 1,
	}})
	for _, c := range []struct {
		from, to Cell
		options  GridOptions
		want     GridPath
	}{
		{Cell{0, 0}, Cell{2, 0}, GridOptions{}, GridPath{[]Cell{{0, 0}, {1, 1}, {2, 0}}, 2 * math.Sqrt2, 2 * math.Sqrt2, false}},
		{Cell{0, 0}, Cell{1, 0}, GridOptions{}, GridPath{[]Cell{{0, 0}, {1, 0}}, 1, 5, false}},
		{Cell{0, 0}, Cell{0, 0}, GridOptions{Straight: true}, GridPath{Points: []Cell{{0, 0}}}},
		{Cell{0, 1}, Cell{5, 1}, GridOptions{}, GridPath{}},
		{Cell{0, 1}, Cell{-1, 1}, GridOptions{}, GridPath{}},
		{Cell{4, 1}, Cell{0, 1}, GridOptions{}, GridPath{}},
		{Cell{0, 1}, Cell{5, 1}, GridOptions{Partial: true, Straight: true}, GridPath{[]Cell{{0, 1}, {3, 1}}, 3, 3, true}},
		{Cell{math.MinInt, 1}, Cell{math.MinInt, 1}, GridOptions{Partial: true}, GridPath{Points: []Cell{{0, 1}}, Partial: true}},
	} {
		if got := g.gridPath(e, c.from, c.to, c.options); !reflect.DeepEqual(got, c.want) {
			t.Errorf("%v to %v with %+v: got %v, want %v", c.from, c.to, c.options, got, c.want)
		}
	}
}

func TestAGridLiesAtItsOriginFromItsObject(t *testing.T) {
	g := newGame(t)
	e := g.spawn("", scene.At(10, 1, 0), NavGrid{Columns: 4, Rows: 4, Origin: geom.V3(-4, 0, -2), CellSize: 2})
	center, err := g.CellToWorld(e, Cell{1, 2})
	g.must(err)
	g.nearVec("the centre", center, geom.V3(9, 1, 3), 0)
	if c, err := g.WorldToCell(e, geom.V3(5.9, 7, 4)); err != nil || c != (Cell{-1, 3}) {
		t.Errorf("got %v, %v", c, err)
	}
}

func TestGridChangesFollowSnapshotsAndStayApartInCopies(t *testing.T) {
	g, r := newGame(t), rand.New(rand.NewPCG(1, 2))
	e := g.spawn("", NavGrid{Columns: 5, Rows: 5})
	var ones [25]float32
	for i := range ones {
		ones[i] = 1
	}
	var saved snapshot.Snapshot
	g.must(g.Snapshots.Take(&saved))
	grids, savedGrids := []ecs.Entity{e}, []ecs.Entity{e}
	models, savedModels := [][25]float32{ones}, [][25]float32{ones}
	for range 600 {
		i, at := r.IntN(len(grids)), r.IntN(25)
		switch c := (Cell{at % 5, at / 5}); r.IntN(30) {
		case 0:
			g.must(g.Snapshots.Take(&saved))
			savedGrids, savedModels = slices.Clone(grids), slices.Clone(models)
		case 1:
			data, err := g.Snapshots.Marshal(&saved)
			g.must(err)
			loaded, err := g.Snapshots.Unmarshal(data)
			g.must(err)
			g.must(g.Snapshots.Restore(loaded))
			grids, models = slices.Clone(savedGrids), slices.Clone(savedModels)
		case 2:
			grids, models = append(grids, g.World.Clone(grids[i])), append(models, models[i])
		case 3:
			g.must(g.ResetCells(grids[i], Cell{4, 4}, Cell{0, 0}))
			if models[i] = ones; len(g.NavGrids.Read(grids[i]).changes) != 0 {
				t.Fatal("changes are left after a reset")
			}
		case 4:
			g.NavGrids.Get(grids[i]).CellSize++
		default:
			models[i][at] = float32(r.IntN(3))
			g.must(g.SetCellCost(grids[i], c, models[i][at]))
		}
		for i, model := range models {
			for at, want := range model {
				if got := g.cellCost(grids[i], Cell{at % 5, at / 5}); got != want {
					t.Fatalf("cell %d of grid %d costs %v, want %v", at, i, got, want)
				}
			}
		}
	}
	if len(g.grids.states) != len(grids) {
		t.Errorf("%d grids are kept for %d components", len(g.grids.states), len(grids))
	}
}

func TestAReloadedMapKeepsTheGamesChanges(t *testing.T) {
	g, dir := newGame(t), t.TempDir()
	write := func(name, row string) {
		g.must(os.WriteFile(filepath.Join(dir, name), []byte("height 1\nwidth "+strconv.Itoa(len(row))+"\nmap\n"+row), 0o600))
		g.Assets.Refresh()
		g.Assets.Update()
	}
	g.must(g.Assets.AssignDir("maps", dir))
	g.Assets.OnWarning(func(string) {})
	e := g.spawn("/grid", NavGrid{Source: "maps:a.map"})
	expect := func(want ...float32) {
		for x, cost := range want {
			if t.Helper(); g.cellCost(e, Cell{x, 0}) != cost {
				t.Errorf("cell %d costs %v, want %v", x, g.cellCost(e, Cell{x, 0}), cost)
			}
		}
	}
	write("a.map", "..?")
	if _, err := g.CellCost(e, Cell{}); err == nil || !strings.Contains(err.Error(), "a.map: line 4: cell [2, 0]") {
		t.Errorf("got %v", err)
	}
	write("a.map", "....")
	g.must(g.SetCellCost(e, Cell{3, 0}, 5))
	write("a.map", "@.")
	expect(0, 1, 0, 0)
	write("a.map", ".@...")
	expect(1, 0, 1, 5, 1)
	write("a.map", "broken")
	expect(1, 0, 1, 5, 1)
	write("b.map", "....")
	g.NavGrids.Get(e).Source = "maps:b.map"
	expect(1, 1, 1, 1)
}

func TestGridMistakesAreNamed(t *testing.T) {
	g, nan := newGame(t), float32(math.NaN())
	expect := func(err error, want string) {
		if t.Helper(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	_, err := g.Flow(g.spawn("/field", FlowField{}))
	expect(err, "/field: FlowField: there is no NavGrid")
	for want, n := range map[string]NavGrid{
		"no columns":                   {Costs: []float32{1}},
		"3 columns and 2 rows need 6":  {Columns: 3, Costs: []float32{1, 1, 1, 1}},
		"cell [1, 0]: the cost is NaN": {Columns: 2, Costs: []float32{1, nan}},
		"too large":                    {Columns: math.MaxInt32, Rows: math.MaxInt32},
		"may be negative":              {Columns: -1},
		"cellSize is NaN":              {CellSize: nan},
		"one or the other":             {Source: "a.map", Columns: 1},
		"none.map":                     {Source: "none.map"},
	} {
		_, err := g.GridSize(g.World.Spawn(n))
		expect(err, want)
	}
	e := g.spawn("/grid", NavGrid{Columns: 2, Rows: 3})
	expect(g.FillCells(e, Cell{}, Cell{2, 0}, 0), "/grid: NavGrid: there is no cell [2, 0] in 2 columns and 3 rows")
	expect(g.SetCellCost(e, Cell{}, -1), "the cost is -1")
	expect(g.SetCellCost(ecs.Entity{}, Cell{}, 1), "no such component")
	g.near("the cost after refused changes", g.cellCost(e, Cell{}), 1, 0)

	empty := g.spawn("", NavGrid{})
	flow, err := g.Flow(g.spawn("", FlowField{Grid: empty}))
	if _, ok := flow.Distance(geom.Vec3{}); err != nil || ok || len(g.gridPath(empty, Cell{}, Cell{}, GridOptions{Partial: true}).Points) > 0 {
		t.Errorf("an empty grid has a way: %v", err)
	}
}

func TestAFlowFieldFollowsItsObjectAndItsGrid(t *testing.T) {
	g := newGame(t)
	e := g.spawn("", NavGrid{Columns: 10, Rows: 1, CellSize: 2})
	goal := g.spawn("", scene.At(19, 0, 1), FlowField{})
	expect := func(x, direction, metres float32) {
		t.Helper()
		flow, err := g.Flow(goal)
		g.must(err)
		got, _ := flow.Distance(geom.V3(x, 3, 1))
		g.near("the distance", got, metres, 1e-4)
		g.nearVec("the direction", flow.Direction(geom.V3(x, 3, 1)), geom.V3(direction, 0, 0), 1e-6)
	}
	expect(1, 1, 18)
	expect(19, 0, 0)
	expect(-5, 1, 24)
	g.scene.Transforms.Get(goal).Position.X = 3
	expect(19, -1, 16)
	g.must(g.SetCellCost(e, Cell{5, 0}, 4))
	expect(19, -1, 16)
	g.FlowFields.Get(goal).Range = 17
	expect(19, 0, 0)
	expect(9, -1, 6)
	g.must(g.SetCellCost(e, Cell{3, 0}, 0))
	expect(9, 0, 0)

	// Two rooms of four walls, one cross, and arrows in the two cells beside the goal's.
	var lines debugdraw.Lines
	if g.drawGrids(&lines); len(lines.Segments()) != 8+2+6 {
		t.Errorf("%d lines were drawn", len(lines.Segments()))
	}
}

func TestGridQueriesAllocateNothing(t *testing.T) {
	g := newGame(t)
	e, goal := g.spawn("", NavGrid{Columns: 40, Rows: 40}), g.spawn("", FlowField{})
	g.must(g.FillCells(e, Cell{20, 0}, Cell{20, 39}, 0))
	var path GridPath
	var way []waypoint
	if n := testing.AllocsPerRun(5, func() {
		for _, door := range []float32{1, 2, 0} {
			g.must(g.SetCellCost(e, Cell{20, 30}, door))
			_, err := g.FindGridPath(&path, e, Cell{}, Cell{39, 0}, GridOptions{Partial: true, Straight: true})
			g.must(err)
			s, err := g.surfaceOf(goal)
			g.must(err)
			way, _ = s.path(&g.scratch, way[:0], geom.Vec3{}, geom.V3(39, 0, 0))
		}
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
