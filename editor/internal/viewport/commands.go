package viewport

import (
	"math"
	"reflect"
	"strings"
	"unicode"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/editor/internal/core"
	"github.com/carina-engine/carina/editor/internal/viewport/gizmo"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui"
	"github.com/carina-engine/carina/internal/inside/registryx"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/render"
)

const leastStep = 0.001

type tool struct {
	name, shortcut, doc string
	unit                string // of its step
}

// tools lists them in the order of [gizmo.Tool].
func tools() [4]tool {
	return [...]tool{
		{"Select", "Q", "Picks objects, with no handles in the way.", "m"},
		{"Move", "W", "Moves the selection along an axis, within a plane or across the view.", "m"},
		{"Rotate", "E", "Turns the selection about an axis or freely.", "°"},
		{"Scale", "R", "Scales the selection along its own axes or evenly.", "×"},
	}
}

// command adds one that works while the editor's camera shows.
func (v *viewport) command(c core.Command, run func()) {
	if c.Enabled == nil {
		c.Enabled = v.looking
	}
	c.Run = func() error {
		v.letGo(true)
		run()
		return nil
	}
	v.AddCommand(c)
}

func (v *viewport) toggle(c core.Command, on *bool) {
	c.Checked = func() bool { return *on }
	v.command(c, func() { *on = !*on })
}

func (v *viewport) addCommands() {
	for i, t := range tools() {
		v.command(core.Command{
			Path: "Scene/Tool/" + t.name, Shortcut: t.shortcut, Doc: t.doc, Checked: func() bool { return v.tool == gizmo.Tool(i) },
		}, func() { v.tool = gizmo.Tool(i) })
	}
	v.toggle(core.Command{Path: "Scene/Tool/Local Axes", Shortcut: "T", Separator: true, Doc: "Moves and turns by the object's own axes, not the world's."}, &v.Local)
	v.toggle(core.Command{Path: "Scene/Tool/Snap", Shortcut: "Y", Doc: "Drags in whole steps. Holding Ctrl does the opposite."}, &v.Snap)

	v.command(core.Command{Path: "View/Frame Selection", Shortcut: "F", Separator: true, Doc: "Brings the selection into view, and orbits it."}, v.frameSelection)
	v.command(core.Command{Path: "View/Frame All", Shortcut: "Shift+F", Doc: "Brings the whole scene into view."}, v.frameAll)
	in3D := func() bool { return v.looking() && !v.camera.Flat }
	for i, s := range sides() {
		v.command(core.Command{
			Path: "View/Camera/" + s.name, Shortcut: s.shortcut, Doc: "Looks along an axis.", Enabled: in3D, Checked: func() bool { return v.camera.side() == i },
		}, func() { v.camera.lookFrom(s) })
	}
	v.command(core.Command{
		Path: "View/Camera/Orthographic", Shortcut: "5", Separator: true, Doc: "Shows far things as large as near ones.", Enabled: in3D, Checked: v.camera.parallel,
	}, v.camera.toggleProjection)
	v.command(core.Command{
		Path: "View/2D", Shortcut: "2", Doc: "Shows the sprites and tile maps in place of the 3D scene.", Checked: func() bool { return v.camera.Flat },
	}, func() { v.setFlat(!v.camera.Flat) })
	v.toggle(core.Command{Path: "View/Grid", Shortcut: "G", Doc: "Shows the grid and the world's axes."}, &v.Grid)
	v.toggle(core.Command{Path: "View/Icons", Doc: "Shows an icon for each object that draws nothing."}, &v.Icons)
	v.addDebugCommands()
}

// addDebugCommands offers the renderer's debug views, and each switch of a service
// whose name is "show" and something more.
func (v *viewport) addDebugCommands() {
	for i, name := range render.DebugOff.Names() {
		view := render.DebugView(i)
		if view == render.DebugOff {
			name = "lit"
		}
		v.command(core.Command{
			Path: "View/Shading/" + title(name), Enabled: v.showing, Checked: func() bool { return v.Render.DebugView() == view },
		}, func() { v.Render.SetDebugView(view) })
	}
	servers, _ := v.Registry.Lookup("/sys/servers")
	for server := range v.World.Children(servers) {
		for _, t := range v.Registry.TypesOf(server) {
			for _, m := range t.Members() {
				what, isSwitch := strings.CutPrefix(m.Name, "show")
				if isSwitch && what != "" && unicode.IsUpper(rune(what[0])) && m.Kind != registry.Method && !m.ReadOnly && m.Type.Kind() == reflect.Bool {
					v.addSwitch(server, m, what)
				}
			}
		}
	}
}

func (v *viewport) showing() bool { return v.pane.Showing() }

func (v *viewport) addSwitch(server ecs.Entity, m *registry.Member, what string) {
	var value any
	on := func() bool {
		value, _, _ = registryx.Poll(m, server, value) // a deleted service shows nothing
		return value == true
	}
	owner := title(v.Registry.Name(server))
	if len(owner) <= 3 {
		owner = strings.ToUpper(owner)
	}
	v.command(core.Command{Path: "View/Debug/" + owner + " " + title(what), Doc: m.Doc, Enabled: v.showing, Checked: on},
		func() { v.Fail(m.Set(server, !on())) })
}

// title turns "navMeshes" into "Nav Meshes".
func title(name string) string {
	var b strings.Builder
	for i, r := range name {
		if i == 0 {
			r = unicode.ToUpper(r)
		} else if unicode.IsUpper(r) {
			b.WriteByte(' ')
		}
		b.WriteRune(r)
	}
	return b.String()
}

// toolRow has one field for the step, which is that of the present tool.
type toolRow struct {
	step  gui.Spinner
	unit  gui.Label
	shown *float32
}

func (v *viewport) addToolRow() {
	s, r := v.shell, &v.toolRow
	row := s.ToolRow(v.pane, "tools")
	for _, t := range tools() {
		s.CommandButton(row, strings.ToLower(t.name), "Scene/Tool/"+t.name)
	}
	s.ToolSeparator(row)
	s.CommandButton(row, "local", "Scene/Tool/Local Axes")
	s.CommandButton(row, "snap", "Scene/Tool/Snap")
	r.step, r.unit = gui.Add[gui.Spinner](row, "step"), gui.Add[gui.Label](row, "unit")
	r.step.SetTooltip("The step that this tool snaps to")
	r.step.SetSize(geom.V2(72, 0))
	r.unit.SetSize(geom.V2(18, 0))
	r.step.SetMin(leastStep)
	r.step.OnChanged(func(value float64) { *r.shown = float32(value) })
	r.step.OnAccepted(func(float64) { v.GUI.Blur() })
	r.refresh(v)
	s.ToolSeparator(row)
	s.CommandButton(row, "focus", "View/Frame Selection")
	s.CommandButton(row, "grid", "View/Grid")
	s.CommandButton(row, "2d", "View/2D")
}

func (r *toolRow) refresh(v *viewport) {
	step := v.stepOf(v.tool)
	if step == r.shown {
		return
	}
	unit, by := tools()[v.tool].unit, 0.05
	if step == &v.Texels {
		unit, by = "px", 1
	} else if step == &v.Degrees {
		by = 5
	}
	r.shown = step
	r.step.SetStep(by)
	r.step.SetValue(math.Round(float64(*step)/leastStep) / (1 / leastStep))
	r.unit.SetText(unit)
}
