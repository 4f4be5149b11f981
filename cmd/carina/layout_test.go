package main

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// oakFolder enters a folder with a skin whose frame has a title bar of 2 lines, and whose font has lines of 10 or 15 pixels.
func oakFolder(t *testing.T) {
	const windows = `<Window type="Oak/Frame" name="frame"><Property name="Area" value="{{0.5,0},{0,10},{1,0},{0,210}}"/>
		<Window type="DefaultWindow" name="page"><Property name="Visible" value="false"/><Property name="Area" value="{{0,0},{0,0},{1,0},{1,0}}"/></Window></Window>`
	folder(t, "ui/layouts/new.layout", `<GUILayout version="4">`+windows+`</GUILayout>`, "ui/layouts/old.layout", `<GUILayout>`+windows+`</GUILayout>`,
		"ui/layouts/cut.layout", "<GUILayout>\n<Window", "ui/layouts/odd.layout", "<GUILayout>\n<Window type='Chart'/></GUILayout>",
		"dialog.xml", `<dialog id="1" xpos="5" ypos="6" width="70" height="80"><buttom id="2" xpos="1" ypos="2" width="300" height="40"/></dialog>`,
		"ui/schemes/oak.scheme", `<GUIScheme><Font filename="Fine.font"/><LookNFeel filename="oak.looknfeel"/>
			<FalagardMapping windowType="Oak/Frame" targetType="CEGUI/FrameWindow" lookNFeel="Oak"/></GUIScheme>`,
		"ui/looknfeel/oak.looknfeel", `<Falagard version="7"><WidgetLook name="Oak"><NamedArea name="ClientWithTitleWithFrame"><Area>
			<Dim type="TopEdge"><OperatorDim op="Multiply"><FontDim type="LineSpacing"/><AbsoluteDim value="2"/></OperatorDim></Dim>
			<Dim type="BottomEdge"><UnifiedDim scale="1" type="BottomEdge"/></Dim></Area></NamedArea></WidgetLook></Falagard>`,
		"ui/fonts/Fine.font", `<Font name="Fine" filename="builtin:regular" lineSpacing="10"/>`,
		"ui/fonts/Large.font", `<Font name="Large" filename="builtin:regular" lineSpacing="15"/>`)
}

func TestInspectGivesALayoutsRectangles(t *testing.T) {
	oakFolder(t)
	type windows = map[string][4]float32
	frame := [4]float32{640, 10, 640, 200}
	for args, want := range map[string]windows{
		"ui/layouts/new.layout": {"frame": frame, "frame/page": {640, 30, 640, 180}},
		"ui/layouts/new.layout --load oak.scheme --load Large.font --font Large --size 800x600": {"frame": {400, 10, 400, 200}, "frame/page": {400, 40, 400, 170}},
		"ui/layouts/new.layout --load ui/schemes/oak.scheme --font Large --dialect 0.6":         {"frame": frame, "frame/page": {640, 40, 640, 170}},
		"art:layouts/old.layout --assign art=ui --load oak.scheme":                              {"frame": frame, "page": frame},
		"ui/layouts/old.layout --dialect 0.7":                                                   {"frame": frame, "page": {640, 30, 640, 180}},
		"dialog.xml":                                                                            {"1": {5, 6, 70, 80}, "1/2": {6, 8, 300, 40}},
	} {
		status, out, log := command(strings.Fields("inspect --json " + args)...)
		var got layoutFacts
		if err := json.Unmarshal([]byte(out), &got); status != 0 || log != "" || err != nil {
			t.Errorf("%s: status %d, %v, %s", args, status, err, log)
		} else if diff := cmp.Diff(want, got.Windows); diff != "" || (len(got.Hidden) == 1) == (args == "dialog.xml") {
			t.Errorf("%s: hidden %v\n%s", args, got.Hidden, diff)
		}
	}
}

func TestStatusesAndMessagesForLayouts(t *testing.T) {
	oakFolder(t)
	const brief = " --headless --frames 2"
	for _, c := range []struct {
		args   string
		status int
		want   string
	}{
		{"inspect dialog.xml", 0, "1/2     Button"}, {"inspect ui/layouts/odd.layout", 0, `odd.layout:2: the unknown window type "Chart"`},
		{"inspect ui/layouts/cut.layout", 1, "cut.layout: line 2: malformed XML"}, {"inspect dialgo.xml", 1, `did you mean "dialog.xml"`},
		{"inspect ui/layouts/new.layout --load oka.scheme", 1, `did you mean "oak.scheme"`}, {"inspect dialog.xml --font Snas", 1, `did you mean "Sans"`},
		{"inspect dialog.xml --dialect 1", 2, "0.6 or 0.7"}, {"inspect a.glb --font Sans", 2, "for a layout"}, {"inspect dialog.xml --clip 1", 2, "for a model"},
		{"view --font Large --load oak.scheme ui/layouts/old.layout --dialect 0.7" + brief, 0, ""}, {"view ui/layouts/cut.layout" + brief, 1, "line 2"},
	} {
		if status, out, log := command(strings.Fields(c.args)...); status != c.status || !strings.Contains(out+log, c.want) {
			t.Errorf("carina %s: status %d and %q, want %d and %q", c.args, status, out+log, c.status, c.want)
		}
	}
}
