package input_test

import (
	"slices"
	"testing"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/input"
	"github.com/carina-engine/carina/systems"
)

func TestAClickIsWhereTheButtonWentDown(t *testing.T) {
	a, in := app.New(), &input.Plugin{}
	defer a.Close()
	var got []geom.Vec2
	note := func(systems.Tick) { got = append(got, in.Pointer()) }
	err := a.Use(in)
	a.OnTick("tick", note)
	a.OnFrame("frame", note)
	in.Push(input.PointerEvent(1, 2), input.ButtonEvent(input.ButtonLeft, true), input.PointerEvent(30, 40))
	if err == nil {
		err = a.RunFrames(2)
	}
	if want := []geom.Vec2{{X: 1, Y: 2}, {X: 1, Y: 2}, {X: 30, Y: 40}, {X: 30, Y: 40}}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}
