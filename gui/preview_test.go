package gui

import (
	"strings"
	"testing"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/preview"
)

func TestAPreviewHasItsOwnDisplayAndNoObjects(t *testing.T) {
	k := newKit(t, map[string]string{"part.layout": `<GUILayout version="4"><Window type="Button" name="in"><Property name="Area" value="0 0 50 20"/></Window></GUILayout>`})
	var presses []geom.Vec2
	host := Add[Widget](k.Root(), "host")
	view := preview.New(host, preview.Handlers{Grip: func(geom.Vec2) geom.Vec2 { return geom.Vec2{} }, Pointer: func(p preview.Pointer) {
		if p.Action == preview.Pressed {
			presses = append(presses, p.At)
		}
	}})
	view.SetDisplay(geom.V2(400, 200), 0.5, geom.V2(100, 50))
	warnings, err := view.Show("draft.layout", []byte(`<GUILayout version="4"><Window type="DefaultWindow">
<Window type="Window" name="w"><Property name="Area" value="50% 50% 100% 100%"/><Property name="Modal" value="true"/>
<Property name="Txt" value="x"/><Event name="closed" function="none"/></Window>
<LayoutImport filename="part.layout"/></Window></GUILayout>`))
	k.check(err)
	if len(warnings) != 1 || !strings.Contains(warnings[0], "draft.layout:3") {
		t.Errorf("warnings: %q", warnings)
	}
	if box, _ := view.Box(1); box.Rect != (preview.Rect{Min: geom.V2(200, 100), Max: geom.V2(400, 200)}) {
		t.Errorf("the window is at %v", box.Rect)
	}
	if a, b, c := view.At(geom.V2(300, 150)), view.At(geom.V2(5, 5)), view.At(geom.V2(100, 90)); a != 1 || b != 2 || c != 0 {
		t.Errorf("the elements in front are %d, %d and %d", a, b, c)
	}
	drawn := 0
	for _, p := range k.ctx.Draw().List {
		if b := p.Box; b != [4]float32{} {
			if drawn++; b[0] < 100 || b[1] < 50 || b[2] > 300 || b[3] > 150 {
				t.Fatalf("%v is drawn outside the display", b)
			}
		}
	}
	k.clickAt(geom.V2(250, 120))
	if drawn == 0 || len(presses) != 1 || k.WantsKeys() || len(host.Children()) > 0 || k.log.Len() > 0 {
		t.Errorf("%d panels, presses %v, children %v, log %q", drawn, presses, host.Children(), k.log.String())
	}
}
