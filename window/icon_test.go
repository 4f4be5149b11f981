//go:build cgo && linux

package window

import (
	"bytes"
	"image"
	"image/png"
	"slices"
	"testing"
	"testing/fstest"
	"unsafe"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/input"
)

// icon reads a window's _NET_WM_ICON: its width, its height and its ARGB pixels.
func (d *desktop) icon(window uintptr) (values []uint32) {
	var kind, format, count, rest uintptr
	var data *uintptr
	d.getProperty(d.display, window, d.atom(d.display, "_NET_WM_ICON", 0), 0, 16, 0, 0, &kind, &format, &count, &rest, &data)
	for _, v := range unsafe.Slice(data, count) {
		values = append(values, uint32(v))
	}
	return values
}

func testIconAndPointer(t *testing.T, d *desktop) {
	g := d.newGame(t, small())
	var file bytes.Buffer
	must(t, png.Encode(&file, &image.NRGBA{Pix: []byte{1, 2, 3, 255, 4, 5, 6, 128}, Stride: 8, Rect: image.Rect(0, 0, 2, 1)}))
	must(t, g.Assets.AssignFS("home", fstest.MapFS{"icon.png": {Data: file.Bytes()}, "junk.png": {Data: []byte("junk")}}))
	must(t, g.gfx.SetIcon("icon.png"))
	if g.gfx.SetIcon("junk.png") == nil {
		t.Error("a damaged icon was accepted")
	}
	g.until("the icon", func() bool { return slices.Equal(d.icon(g.id), []uint32{2, 1, 0xff010203, 0x80040506}) })
	must(t, g.gfx.SetIcon(""))
	g.until("no icon", func() bool { return d.icon(g.id) == nil })

	d.xdotool("mousemove --window %d 17 23", g.id)
	in, err := app.Find[*input.Plugin](g.App)
	must(t, err)
	g.until("the pointer", func() bool { return in.Pointer() == geom.V2(17, 23) })
}
