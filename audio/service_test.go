package audio_test

import (
	"errors"
	"math"
	"testing"

	"github.com/carina-engine/carina/audio"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/registry"
)

const server = "/sys/servers/audio"

func (g *game) try(command string, args ...any) (any, error) {
	e, err := g.Registry.Find(server)
	g.must(err)
	c, err := g.Registry.Command(e, command)
	g.must(err)
	return c.Run(e, e, args...)
}

func (g *game) say(command string, args ...any) any {
	g.t.Helper()
	result, err := g.try(command, args...)
	g.must(err)
	return result
}

func (g *game) expectAnswer(command string, want any) {
	g.t.Helper()
	if got := g.say(command); got != want {
		g.t.Errorf("%s gave %v, want %v", command, got, want)
	}
}

func (g *game) deleteServer() {
	e, _ := g.Registry.Lookup(server)
	g.must(g.Registry.Destroy(e))
}

func (g *game) newServer() {
	_, err := g.Registry.Create("ndsoundserver3", server, nil)
	g.must(err)
}

func TestServiceTurnsDownMutesAndClosesWithoutAClick(t *testing.T) {
	g, plain := newRecordedGame(t), newGame(t)
	hum := audio.Sound{Source: "flat.wav", Loop: true, Playing: true}
	g.World.Spawn(hum)
	plain.World.Spawn(hum)
	for _, step := range []struct {
		what string
		do   func()
		want float64
	}{
		{"at first", func() {}, level},
		{"turned down", func() { g.say("setmastervolume", registry.Word("0.5")) }, level / 2},
		{"muted", func() { g.say("setmuted", registry.Word("on")) }, 0},
		{"unmuted", func() { g.say("setmuted", false) }, level / 2},
		{"deleted", g.deleteServer, 0},
		{"created", g.newServer, level / 2},
	} {
		step.do()
		g.run(2)
		plain.run(2)
		g.expectNow(step.what, step.want, step.want)
	}
	samples := g.recorded()
	for i := 2; i < len(samples); i++ {
		// The steepest is a start, which takes 2 ms.
		if jump := math.Abs(float64(samples[i] - samples[i-2])); jump > 1.05*level/(0.002*audio.Rate) {
			t.Fatalf("a jump of %v at sample %d", jump, i/2)
		}
	}
	if len(samples) != 2*12*perFrame || g.hash() != plain.hash() {
		t.Errorf("the recording has %d samples, or the hash differs", len(samples))
	}
	for _, bad := range []float64{-1, 11} {
		if _, err := g.try("setmastervolume", bad); err == nil {
			t.Errorf("a volume of %v was taken", bad)
		}
	}
	g.expectAnswer("getmastervolume", 0.5)
}

func TestServiceCountsAndStopsAll(t *testing.T) {
	g := newRecordedGame(t)
	hum := audio.Sound{Source: "flat.wav", Loop: true, Playing: true}
	g.World.Spawn(hum)
	g.World.Spawn(hum, ecs.Local{})
	g.World.Spawn(audio.Sound{Source: "flat.wav"})
	g.run(1)
	for command, want := range map[string]any{"getsounds": 3.0, "getplaying": 2.0, "getvoices": 2.0, "getdevice": "none"} {
		g.expectAnswer(command, want)
	}
	g.say("stopall")
	g.expectAnswer("getplaying", 0.0)
	g.run(3)
	g.expectAnswer("getvoices", 0.0)
	g.expectNow("stopped", 0, 0)
}

type stoppable struct {
	speaker
	stops int
}

func (s *stoppable) Stop() { s.mix, s.stops = nil, s.stops+1 }

func (s *speaker) lastSample() float32 {
	out := make([]float32, 4*perFrame)
	s.mix(out)
	return out[len(out)-1]
}

func TestDeletingTheServiceStopsOrSilencesTheDevice(t *testing.T) {
	g, old := newGame(t), newGame(t)
	device, endless := &stoppable{}, &speaker{}
	g.audio.Attach(device)
	old.audio.Attach(endless)
	g.expectAnswer("getdevice", "idle")
	both := func(do func(*game)) {
		for _, g := range []*game{g, old} {
			do(g)
			g.run(1)
		}
	}
	both(func(g *game) { g.World.Spawn(audio.Sound{Source: "flat.wav", Loop: true, Playing: true}) })
	for round := 1; round <= 3; round++ {
		g.expectAnswer("getdevice", "open")
		if a, b := device.lastSample(), endless.lastSample(); math.Abs(float64(a)-level) > 1e-3 || a != b {
			t.Errorf("round %d: the devices play %v and %v", round, a, b)
		}
		both((*game).deleteServer)
		if device.mix != nil || device.stops != round || endless.lastSample() != 0 {
			t.Errorf("round %d: a device plays on", round)
		}
		both((*game).newServer)
	}
}

func TestANewServiceTriesAFailedDeviceAgain(t *testing.T) {
	g, device := newGame(t), &speaker{atStart: errors.New("unplugged")}
	g.audio.Attach(device)
	g.World.Spawn(audio.Sound{Source: "flat.wav", Loop: true, Playing: true})
	g.run(2)
	g.expectAnswer("getdevice", "failed")
	device.atStart = nil
	g.deleteServer()
	g.newServer()
	g.run(1)
	if g.expectLog(1, "unplugged"); device.lastSample() == 0 {
		t.Error("the device is silent")
	}
}
