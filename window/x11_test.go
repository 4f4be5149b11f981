//go:build cgo && linux

package window

import (
	"fmt"
	"image"
	"os"
	"testing"
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/carina-engine/carina/internal/testenv"
)

// Atoms that the X protocol predefines.
const atomResourceManager, atomString = 23, 31

// desktop adds the window manager's part to a virtual display.
type desktop struct {
	testenv.Desktop
	display uintptr

	root           func(display uintptr) uintptr
	atom           func(display uintptr, name string, onlyIfExists int32) uintptr
	changeProperty func(display, window, property, kind uintptr, format, mode int32, data unsafe.Pointer, n int32)
	getProperty    func(display, window, property, offset, length uintptr, remove int32, want uintptr, kind, format, count, rest *uintptr, data **uintptr)
	sendEvent      func(display, window uintptr, propagate int32, mask uintptr, event *[24]uintptr)
	sync           func(display uintptr, discard int32)
	getImage       func(display, window uintptr, x, y, width, height int32, planes uintptr, format int32) *xImage
	destroyImage   func(*xImage)
}

func newDesktop(t *testing.T) *desktop {
	t.Helper()
	d := &desktop{Desktop: testenv.NewDesktop(t)}
	lib, err := purego.Dlopen("libX11.so.6", purego.RTLD_NOW)
	must(t, err)
	var connect func(name string) uintptr
	var disconnect func(display uintptr)
	for name, fn := range map[string]any{
		"XOpenDisplay": &connect, "XCloseDisplay": &disconnect, "XDefaultRootWindow": &d.root, "XInternAtom": &d.atom,
		"XChangeProperty": &d.changeProperty, "XSendEvent": &d.sendEvent, "XSync": &d.sync,
		"XGetWindowProperty": &d.getProperty, "XGetImage": &d.getImage, "XDestroyImage": &d.destroyImage,
	} {
		purego.RegisterLibFunc(fn, lib, name)
	}
	if d.display = connect(os.Getenv("DISPLAY")); d.display == 0 {
		t.Fatal("the virtual display does not answer")
	}
	t.Cleanup(func() { disconnect(d.display) })
	return d
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (d *desktop) xdotool(format string, args ...any) { d.Do(fmt.Sprintf(format, args...)) }

func (d *desktop) setDPI(dpi int) {
	text := fmt.Appendf(nil, "Xft.dpi: %d\n", dpi)
	d.changeProperty(d.display, d.root(d.display), atomResourceManager, atomString, 8, 0, unsafe.Pointer(&text[0]), int32(len(text)))
	d.sync(d.display, 0)
}

// The values of a window's WM_STATE, from the ICCCM.
const normalState, iconicState = 1, 3

func (d *desktop) setState(window, state uintptr) {
	property := d.atom(d.display, "WM_STATE", 0)
	d.changeProperty(d.display, window, property, property, 32, 0, unsafe.Pointer(&[2]uintptr{state}), 2)
	d.sync(d.display, 0)
}

// claimBorders poses as a window manager that tells windows of their borders, and does nothing else.
func (d *desktop) claimBorders() {
	const atomAtom, atomWindow = 4, 33
	root := d.root(d.display)
	d.changeProperty(d.display, root, d.atom(d.display, "_NET_SUPPORTING_WM_CHECK", 0), atomWindow, 32, 0, unsafe.Pointer(&[1]uintptr{root}), 1)
	supported := [1]uintptr{d.atom(d.display, "_NET_FRAME_EXTENTS", 0)}
	d.changeProperty(d.display, root, d.atom(d.display, "_NET_SUPPORTED", 0), atomAtom, 32, 0, unsafe.Pointer(&supported), 1)
	d.sync(d.display, 0)
}

// setBorder says how far the window's inside is from its left and top edges.
func (d *desktop) setBorder(window, left, top uintptr) {
	const cardinal = 6
	d.changeProperty(d.display, window, d.atom(d.display, "_NET_FRAME_EXTENTS", 0), cardinal, 32, 0, unsafe.Pointer(&[4]uintptr{left, left, top, left}), 4)
	d.sync(d.display, 0)
}

// clickClose sends the XClientMessageEvent of a window's close button.
func (d *desktop) clickClose(window uintptr) {
	const clientMessage = 33
	d.sendEvent(d.display, window, 0, 0, &[24]uintptr{
		0: clientMessage, 4: window, 5: d.atom(d.display, "WM_PROTOCOLS", 0), 6: 32, 7: d.atom(d.display, "WM_DELETE_WINDOW", 0),
	})
	d.sync(d.display, 0)
}

// xImage is the start of Xlib's XImage.
type xImage struct {
	_    [4]int32
	data *[4]uint8 // blue, green, red, unused
}

// screenshot reads the screen from its top left corner.
func (d *desktop) screenshot(size image.Point) *image.RGBA {
	const zPixmap = 2
	shot := d.getImage(d.display, d.root(d.display), 0, 0, int32(size.X), int32(size.Y), ^uintptr(0), zPixmap)
	defer d.destroyImage(shot)
	img := image.NewRGBA(image.Rectangle{Max: size})
	for i, p := range unsafe.Slice(shot.data, size.X*size.Y) {
		copy(img.Pix[4*i:], []uint8{p[2], p[1], p[0], 255})
	}
	return img
}
