package network

import (
	"log/slog"
	"strings"
	"testing"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/scene"
)

type sample struct {
	Name   string `net:"max=16"`
	Secret string `net:"secret"`
	At     geom.Vec3
	Target ecs.Entity
	Items  []int32 `net:"max=8"`
}

// offlinePlugin has no sockets, and is driven by events as a replay's is.
func offlinePlugin(t testing.TB) (*Plugin, *Message[sample]) {
	a, p := app.New(), &Plugin{}
	a.Log = slog.New(slog.DiscardHandler)
	t.Cleanup(func() { _ = a.Close() })
	if err := a.Use(&scene.Plugin{}, p); err != nil {
		t.Fatal(err)
	}
	if err := p.AllowCall("Transform.position", CallOptions{Anyone: true}); err != nil {
		t.Fatal(err)
	}
	return p, Define[sample](p, 1, BothWays)
}

// FuzzPeer gives a server and a client any bytes, as a hello, as any kind of frame from
// the other end, and as a recording. Only the sender may suffer.
func FuzzPeer(f *testing.F) {
	f.Add(kindMessage, []byte("\x01"+strings.Repeat("\x00", 12)+"\x01\x02\x01a\x01b\x01"))
	f.Add(kindCall, []byte("\x06\x01\x12Transform.position\x06\x01\x06\x01\x03\x00\x00\x00\x00\x00\x00\x00\x00"))
	f.Add(kindReply, []byte("\x06\x01\x04\x01a"))
	f.Add(kindTerms, terms{"message a": "b"}.bytes())
	f.Add(kind(0), hello{ticket: "t"}.bytes())
	f.Add(kind(0), []byte("\x08\x00\x02\x01\x01\x01x\x00\x00"+"\x89\x00\x01\x01\x00\x00\x00\x00"))
	f.Fuzz(func(t *testing.T, k kind, data []byte) {
		_, _ = parseHello(data)
		_, _ = parseWelcome(data)
		if text := (terms{}).against(data); text == "" || strings.ContainsAny(text, "\n\x1b") {
			t.Errorf("the mismatch reads %q", text)
		}
		for _, start := range [][]event{
			{{what: listening}, {what: joined, player: 2, address: "a"}, {what: joined, player: 1, address: "b"}},
			{{what: dialing, address: "a"}, {what: connected, data: []byte{1, 100}}},
		} {
			p, _ := offlinePlugin(t)
			for _, e := range start {
				p.now(e)
			}
			p.redact(data)
			p.now(event{what: received, player: p.peers[0].id, kind: k, data: data})
			if _, stays := p.Player(2); start[0].what == listening && !stays {
				t.Error("another player was dropped")
			}
			if err := p.app.RunFrames(1); err != nil || p.app.Err() != nil {
				t.Errorf("the game failed: %v, %v", err, p.app.Err())
			}
			_ = p.replay(data) // most are damaged
			_ = p.app.RunFrames(1)
		}
	})
}

func TestAFrameWithoutTrafficAllocatesNothing(t *testing.T) {
	p, _ := offlinePlugin(t)
	p.now(event{what: listening})
	if n := testing.AllocsPerRun(100, func() { _ = p.app.RunFrames(1) }); n != 0 {
		t.Errorf("a frame allocates %v times", n)
	}
}

func BenchmarkMessage(b *testing.B) {
	p, m := offlinePlugin(b)
	p.now(event{what: listening})
	m.On(func(PlayerID, sample) {})
	value := sample{Name: "Ada", At: geom.Vec3{X: 1}, Items: []int32{1, 2, 3}}
	b.Run("encode", func(b *testing.B) {
		for b.ReportAllocs(); b.Loop(); {
			m.Broadcast(value)
		}
	})
	from, data := &peer{id: 1}, p.scratch
	b.Run("decode", func(b *testing.B) {
		for b.ReportAllocs(); b.Loop(); {
			if err := p.receiveMessage(from, data); err != nil {
				b.Fatal(err)
			}
		}
	})
}
