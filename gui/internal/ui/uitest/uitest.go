// Package uitest drives a context in tests, as a user would.
package uitest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/skin"
	"github.com/carina-engine/carina/gui/internal/ui"
	"github.com/carina-engine/carina/internal/format/cegui"
)

// Frame is the seconds that each action lets pass.
const Frame = 1.0 / 60

// A Kit is a context on a display of 800 by 600, with no skin until it is given one.
// A class's name, such as "CEGUI/PushButton", is a type without a look.
type Kit struct {
	*ui.Context
	T         testing.TB
	Mods      ui.Mods           // held during clicks
	Files     map[string]string // what layouts may import
	Warnings  []string
	Signals   []string // each as "name.signal", with its arguments after spaces
	Clipboard string
}

// New returns a kit with the classes.
func New(t testing.TB, classes ...[]*ui.Class) *Kit {
	lib := skin.NewLibrary()
	lib.SetDisplay(geom.V2(800, 600), 1)
	k := &Kit{Context: ui.New(lib, classes...), T: t, Files: map[string]string{}}
	lib.Warn = func(message string) { k.Warnings = append(k.Warnings, message) }
	k.Hooks = ui.Hooks{
		Warn:         lib.Warn,
		SetClipboard: func(text string) { k.Clipboard = text },
		Signal: func(w *ui.Widget, s ui.Signal, args []any) {
			k.Signals = append(k.Signals, strings.TrimSpace(w.Name()+"."+string(s)+" "+fmt.Sprintln(args...)))
		},
	}
	return k
}

func (k *Kit) check(err error) {
	k.T.Helper()
	if err != nil {
		k.T.Fatal(err)
	}
}

// Define adds a type of a class, or of a renderer such as "Core/StaticText", with
// a look of the same name. body is the XML inside the WidgetLook: see [Area],
// [Child] and [States].
func (k *Kit) Define(typ, class, body string) {
	k.T.Helper()
	m := cegui.Mapping{Type: typ, Class: class, Look: typ}
	if strings.HasPrefix(class, "Core/") {
		m.Class, m.Renderer = "DefaultWindow", class
	}
	looks, err := cegui.ParseLooks("test.looknfeel", fmt.Appendf(nil, `<Falagard version="7"><WidgetLook name=%q>%s</WidgetLook></Falagard>`, typ, body))
	k.check(err)
	k.Library().AddLooks(looks)
	k.Library().AddTypes(&cegui.Scheme{Mappings: []cegui.Mapping{m}})
}

func area(edges string) string {
	a, err := ui.ParseArea(edges)
	if err != nil {
		panic(err)
	}
	var b strings.Builder
	for i, d := range []ui.Dim{a.Position.X, a.Position.Y, a.Size.X, a.Size.Y} {
		fmt.Fprintf(&b, `<Dim type=%q><UnifiedDim scale="%g" offset="%g" type=%[1]q/></Dim>`, [...]string{"LeftEdge", "TopEdge", "Width", "Height"}[i], d.Scale, d.Offset)
	}
	return "<Area>" + b.String() + "</Area>"
}

// Area returns the XML of a named area with edges such as "2 2 100%-2 100%-2".
func Area(name, edges string) string {
	return fmt.Sprintf("<NamedArea name=%q>%s</NamedArea>", name, area(edges))
}

// Child returns the XML of a part, with properties as names and values in turn.
func Child(name, typ, edges string, properties ...string) string {
	return fmt.Sprintf("<Child type=%q nameSuffix=%q>%s%s</Child>", typ, name, area(edges), Properties(properties...))
}

// Properties returns the XML of names and values given in turn.
func Properties(pairs ...string) string {
	var b strings.Builder
	for i := 0; i < len(pairs); i += 2 {
		fmt.Fprintf(&b, "<Property name=%q value=%q/>", pairs[i], pairs[i+1])
	}
	return b.String()
}

// States returns the XML of states that each draw the widget's text.
func States(names ...string) string {
	xml := `<ImagerySection name="text"><TextComponent>` + area("0 0 100% 100%") + `</TextComponent></ImagerySection>`
	for _, name := range names {
		xml += fmt.Sprintf(`<StateImagery name=%q><Layer><Section section="text"/></Layer></StateImagery>`, name)
	}
	return xml
}

// Add makes a widget under parent, or the root for nil, with properties as names
// and values in turn, such as "Area", "10 10 110 40".
func (k *Kit) Add(parent *ui.Widget, typ, name string, properties ...string) *ui.Widget {
	k.T.Helper()
	if parent == nil {
		parent = k.Root()
	}
	w, err := k.Create(typ, name, parent)
	k.check(err)
	k.Set(w, properties...)
	return w
}

// Set sets properties given as names and values in turn.
func (k *Kit) Set(w *ui.Widget, properties ...string) {
	k.T.Helper()
	for i := 0; i < len(properties); i += 2 {
		k.check(w.SetProperty(properties[i], properties[i+1]))
	}
}

// TryLoad builds the text of a layout file under the root.
func (k *Kit) TryLoad(xml string) (*ui.Widget, error) {
	layout, err := cegui.ParseLayout("test.layout", []byte(xml))
	if err != nil {
		return nil, err
	}
	return k.Build(layout, k.Root(), func(e *cegui.Window) (*cegui.Layout, error) {
		text, ok := k.Files[e.Filename]
		if !ok {
			return nil, fmt.Errorf("there is no %s", e.Filename)
		}
		return cegui.ParseLayout(e.Filename, []byte(text))
	})
}

// Load builds the XML of one Window element of 0.8 under the root.
func (k *Kit) Load(window string) *ui.Widget {
	k.T.Helper()
	w, err := k.TryLoad(`<GUILayout version="4">` + window + `</GUILayout>`)
	k.check(err)
	return w
}

// Step runs one frame.
func (k *Kit) Step() {
	k.Update(Frame)
	k.Draw()
}

// Wait runs frames for some seconds.
func (k *Kit) Wait(seconds float32) {
	for ; seconds > Frame/2; seconds -= Frame {
		k.Step()
	}
}

// Centre returns the middle of a widget on the display.
func Centre(w *ui.Widget) geom.Vec2 { return w.Rect().Min.Lerp(w.Rect().Max, 0.5) }

// Move moves the pointer.
func (k *Kit) Move(x, y float32) {
	k.MovePointer(geom.V2(x, y), k.Mods)
	k.Step()
}

// Down presses the left button at a point, and reports whether the interface took it.
func (k *Kit) Down(x, y float32) bool {
	k.Move(x, y)
	defer k.Step()
	return k.Press(ui.ButtonLeft, k.Mods)
}

// Up releases the left button at a point.
func (k *Kit) Up(x, y float32) {
	k.Move(x, y)
	k.Release(ui.ButtonLeft, k.Mods)
	k.Step()
}

// ClickAt clicks at a point, and reports whether the interface took it. Two in a
// row at one place are a double click, unless [Kit.Wait] comes between.
func (k *Kit) ClickAt(x, y float32) bool {
	defer k.Up(x, y)
	return k.Down(x, y)
}

// Click clicks the middle of a widget.
func (k *Kit) Click(w *ui.Widget) bool { return k.ClickAt(Centre(w).X, Centre(w).Y) }

// RightClick clicks a point with the right button.
func (k *Kit) RightClick(x, y float32) {
	k.Move(x, y)
	k.Press(ui.ButtonRight, k.Mods)
	k.Release(ui.ButtonRight, k.Mods)
	k.Step()
}

// Drag drags from one point to another.
func (k *Kit) Drag(x0, y0, x1, y1 float32) {
	k.Down(x0, y0)
	k.Move((x0+x1)/2, (y0+y1)/2)
	k.Up(x1, y1)
}

// Scroll turns the wheel away from the user over the middle of a widget.
func (k *Kit) Scroll(w *ui.Widget, notches float32) {
	k.Move(Centre(w).X, Centre(w).Y)
	k.Wheel(geom.V2(0, notches), k.Mods)
	k.Step()
}

// Keys presses keys such as "down", "shift+tab", "ctrl+left", "paste" or "pad+enter",
// and reports whether the interface took the last.
func (k *Kit) Keys(keys ...string) (taken bool) {
	for _, name := range keys {
		has := func(prefix string) bool { return strings.Contains(name, prefix+"+") }
		key := ui.Key{
			Name: name[strings.LastIndex(name, "+")+1:], Pad: has("pad"), Word: has("ctrl"),
			Mods: ui.Mods{Shift: has("shift"), Ctrl: has("ctrl"), Alt: has("alt")},
		}
		if key.Name == "paste" {
			key.Text = k.Clipboard
		}
		taken = k.KeyDown(key)
		k.KeyUp(key)
		k.Step()
	}
	return taken
}

// Write types a text, a character at a time.
func (k *Kit) Write(text string) {
	for _, r := range text {
		k.Type(string(r))
	}
	k.Step()
}

// Heard returns the signals of some kinds since the last call, joined by commas,
// such as "ok.clicked, name.changed Ann".
func (k *Kit) Heard(kinds ...ui.Signal) string {
	var heard []string
	for _, line := range k.Signals {
		for _, kind := range kinds {
			if head, _, _ := strings.Cut(line, " "); strings.HasSuffix(head, "."+string(kind)) {
				heard = append(heard, line)
			}
		}
	}
	k.Signals = nil
	return strings.Join(heard, ", ")
}

// Expect fails the test unless a widget has these edges on the display.
func (k *Kit) Expect(w *ui.Widget, left, top, right, bottom float32) {
	k.T.Helper()
	if got, want := w.Rect(), skin.R(left, top, right, bottom); got != want {
		k.T.Errorf("%s is at %v, want %v", w.Path(), got, want)
	}
}
