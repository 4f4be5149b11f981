//go:build cgo

package window

/*
#include <string.h>

// GLFW's own functions, which its Go binding links in. The binding's forms of
// them allocate at every call.
int glfwJoystickPresent(int);
int glfwGetGamepadState(int, void*);
const float* glfwGetJoystickAxes(int, int*);
const unsigned char* glfwGetJoystickButtons(int, int*);
const unsigned char* glfwGetJoystickHats(int, int*);

typedef struct {
	struct { unsigned char buttons[15]; float axes[6]; } pad; // a GLFWgamepadstate
	int mapped;
	float axes[9];
	unsigned char buttons[128], hats[3];
} reading;

static void take(void* to, size_t room, const void* from, size_t size) {
	if (from) memcpy(to, from, size < room ? size : room);
}

// Each call may find the device gone and free its arrays, so each is copied at once.
static int readStick(int slot, reading* r) {
	if (!glfwJoystickPresent(slot)) return 0;
	memset(r, 0, sizeof *r);
	r->mapped = glfwGetGamepadState(slot, &r->pad);
	int n = 0;
	const void* p = glfwGetJoystickAxes(slot, &n);
	take(r->axes, sizeof r->axes, p, n * sizeof(float));
	p = glfwGetJoystickButtons(slot, &n);
	take(r->buttons, sizeof r->buttons, p, n);
	p = glfwGetJoystickHats(slot, &n);
	take(r->hats, sizeof r->hats, p, n);
	return glfwJoystickPresent(slot);
}
*/
import "C"

import "github.com/go-gl/glfw/v3.3/glfw"

// glfwSticks are the real devices.
type glfwSticks struct{ scratch *C.reading }

func (s *glfwSticks) name(slot int) string {
	if name := glfw.Joystick(slot).GetGamepadName(); name != "" {
		return name
	}
	return glfw.Joystick(slot).GetName()
}

func (s *glfwSticks) read(slot int, into *reading) bool {
	if s.scratch == nil {
		s.scratch = new(C.reading)
	}
	r := s.scratch
	if C.readStick(C.int(slot), r) == 0 {
		return false
	}
	into.mapped = r.mapped != 0
	for i := range into.padButtons {
		into.padButtons[i] = r.pad.buttons[i] != 0
	}
	for i := range into.padAxes {
		into.padAxes[i] = float32(r.pad.axes[i])
	}
	for i := range into.axes {
		into.axes[i] = float32(r.axes[i])
	}
	for i := range into.buttons {
		into.buttons[i] = r.buttons[i] != 0
	}
	for i := range into.hats {
		into.hats[i] = uint8(r.hats[i])
	}
	return true
}
