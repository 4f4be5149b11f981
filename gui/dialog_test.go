package gui

import (
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/carina-engine/carina/geom"
)

func loadLoginDialog(t *testing.T) (*kit, Widget) {
	data, err := os.ReadFile("../internal/format/cegui/testdata/login.xml")
	if err != nil {
		t.Fatal(err)
	}
	k := newKit(t, map[string]string{"login.xml": string(data)})
	dialog, err := k.Load("login.xml")
	k.check(err)
	k.frames(1)
	return k, dialog
}

func TestADialogLoadsAsWritten(t *testing.T) {
	k, dialog := loadLoginDialog(t)
	for i, want := range []string{
		"FrameWindow {0 0 300 200} 游戏登入框", "Label {100 40 100 20} 用户名", "Editbox {180 40 200 20} ", "Label {100 80 100 20} 密码",
		"Editbox {180 80 200 20} ", "Button {100 130 100 20} 确定", "Button {180 130 200 20} 取消",
	} {
		w := dialog.ByID(uint32(i + 1))
		if got := fmt.Sprint(w.Type(), " ", w.Rect(), " ", w.Text()); got != want {
			t.Errorf("id %d is %q, want %q", i+1, got, want)
		}
	}
	if dialog.Inspect(); k.log.Len() > 0 {
		t.Errorf("warnings: %s", &k.log)
	}
}

func TestADialogsOverlappingControlsAllWork(t *testing.T) {
	k, dialog := loadLoginDialog(t)
	// Under a label's rectangle, and beyond the dialog's edge.
	k.clickAt(geom.V2(190, 50))
	k.write("玩家")
	k.clickAt(geom.V2(370, 90))
	k.write("secret")
	name, password := dialog.ByID(3), dialog.ByID(5)
	if name.Text() != "玩家" || password.Text() != "secret" || password.w.Caption().String == "secret" {
		t.Errorf("typed %q and %q, which shows as %q", name.Text(), password.Text(), password.w.Caption().String)
	}
	var clicked []uint32
	for _, id := range []uint32{6, 7} {
		button, _ := As[Button](dialog.ByID(id))
		button.OnClicked(func() { clicked = append(clicked, id) })
	}
	for _, x := range []float32{105, 375, 195, 205, 150} {
		k.clickAt(geom.V2(x, 140))
	}
	if !slices.Equal(clicked, []uint32{6, 7, 6, 7, 6}) {
		t.Errorf("clicked %v", clicked)
	}
}

func TestADialogsCaptionsAreNotCovered(t *testing.T) {
	k, dialog := loadLoginDialog(t)
	for _, id := range []uint32{2, 4, 6, 7} {
		w := dialog.ByID(id)
		r, size := w.Rect(), w.w.TextSize(w.w.Caption(), 0)
		left, want := r.X, dialog // the mouse passes through a label
		if w.Type() == "Button" {
			left, want = r.Center().X-size.X/2, w
		}
		if size.X == 0 || size.X > r.Width || size.Y > r.Height {
			t.Errorf("the text of %d is %v in %v", id, size, r)
		}
		for x := left; x < left+size.X; x++ {
			if got := k.WidgetAt(geom.V2(x, r.Center().Y)); got != want {
				t.Fatalf("%s lies over the text of %d", got.Path(), id)
			}
		}
	}
}

func TestADialogsSmallerControlIsInFront(t *testing.T) {
	k := newKit(t, map[string]string{"d.xml": `<dialog id="1" xpos="10" ypos="20" width="100" height="100">
		<button id="2" xpos="50" ypos="50" width="20" height="20"/><button id="3" ypos="40" width="200" height="50"/></dialog>`})
	dialog, err := k.Load("d.xml")
	k.check(err)
	if got := k.WidgetAt(geom.V2(70, 80)); got != dialog.ByID(2) {
		t.Errorf("%s is in front", got.Path())
	}
}
