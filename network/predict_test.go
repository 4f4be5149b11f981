package network_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/network"
	"github.com/carina-engine/carina/network/nettest"
	"github.com/carina-engine/carina/network/playtest"
	"github.com/carina-engine/carina/physics"
	"github.com/carina-engine/carina/scene"
)

type stick struct {
	Jump bool
	Move geom.Vec2 `min:"-1" max:"1"`
}

// vigour is state that a step keeps beside the character's.
type vigour struct{ Steps, Presses, Jumps int32 }

// airborne is a tag that a step adds and removes.
type airborne struct{}

const walkingSpeed = 4

// walker is an end of a game in which each player walks before some stairs.
type walker struct {
	*playtest.End
	scene   scene.Plugin
	physics physics.Plugin
	vigours ecs.Map[vigour]
	heroes  map[network.PlayerID]ecs.Entity // on the server

	stick            stick
	pilot            func(tick int) stick // if not nil, it works the stick
	reads            int
	firsts, replayed int // steps
	sounds           int
}

func (w *walker) setUp(e *playtest.End) error {
	w.End, w.heroes = e, map[network.PlayerID]ecs.Entity{}
	e.Systems.SetWorkers(1)
	if err := e.Use(&w.scene, &w.physics, e.Net); err != nil {
		return err
	}
	w.vigours = ecs.NewMap[vigour](e.World)
	e.World.Spawn(scene.At(0, -0.5, 0), physics.Collider{Size: geom.V3(900, 1, 900)})
	for i := range 8 {
		height := 0.2 * float32(i+1)
		e.World.Spawn(scene.At(4+0.3*float32(i), height/2, 0), physics.Collider{Size: geom.V3(4, height, 60)})
	}
	network.Rollback[vigour](e.Net)
	network.Rollback[airborne](e.Net)
	network.Predict(e.Net, w.read, w.step)
	e.Net.OnJoined(func(id network.PlayerID) {
		w.heroes[id] = e.World.Spawn(scene.At(0, 0.3, 8*float32(id)-8), network.Replicated{Owner: id}, network.Predicted{},
			physics.Character{Acceleration: 40, AirAcceleration: 10}, vigour{})
	})
	e.Net.OnLeft(func(id network.PlayerID, _ network.Reason) { e.World.Destroy(w.heroes[id]) })
	return nil
}

func (w *walker) read() stick {
	if w.reads++; w.pilot != nil {
		return w.pilot(w.reads)
	}
	in := w.stick
	w.stick.Jump = false
	return in
}

func (w *walker) step(e ecs.Entity, in stick, _ float32) {
	c, v := w.physics.Characters.Get(e), w.vigours.Get(e)
	if v.Steps++; w.Net.Replaying() {
		w.replayed++
	} else {
		w.firsts++
	}
	if c.Walk = geom.V3(in.Move.X, 0, in.Move.Y).Mul(walkingSpeed); c.Walk != (geom.Vec3{}) {
		w.scene.Transforms.Get(e).Rotation = geom.LookRotation(c.Walk, geom.V3(0, 1, 0))
	}
	if in.Jump {
		if v.Presses++; c.Jump(1) {
			v.Jumps++
		}
		if !w.Net.Replaying() {
			w.sounds++
		}
	}
	if tags := ecs.NewMap[airborne](w.World); c.Grounded() {
		tags.Remove(e)
	} else {
		tags.Set(e, airborne{})
	}
}

// wander goes up and down the stairs, and jumps.
func wander(tick int) stick {
	r := rand.New(rand.NewPCG(3, uint64(tick/15)))
	return stick{Move: geom.V2((0.6+0.4*r.Float32())*float32(1-tick/120%2*2), r.Float32()-0.5), Jump: tick%70 == 0}
}

// hero returns the one entity that a client predicts, or zero.
func (w *walker) hero() ecs.Entity {
	e, _ := ecs.NewQuery(w.World, ecs.With[network.Predicted]()).Single()
	return e
}

func (w *walker) at(e ecs.Entity) geom.Vec3 { return w.scene.Transforms.Read(e).Position }

func (w *walker) drawn(e ecs.Entity) geom.Vec3 {
	return ecs.NewMap[scene.Drawn](w.World).Read(e).Translation()
}

// outing is a server and one client, whose hero is own there and mine here.
type outing struct {
	*playtest.Session
	t              *testing.T
	server, client *walker
	own, mine      ecs.Entity
}

func goWalking(t *testing.T, faults nettest.Faults, test func(t *testing.T, o *outing)) {
	playtest.Run(t, func(t *testing.T, s *playtest.Session) {
		o := &outing{Session: s, t: t, server: new(walker)}
		s.Serve(o.server.setUp, network.ServerOptions{Timeout: 3 * time.Second})
		o.client = o.join(faults)
		o.own, o.mine = o.server.heroes[o.client.Net.Me()], o.client.hero()
		test(t, o)
	})
}

func (o *outing) join(faults nettest.Faults) *walker {
	w := new(walker)
	o.Join(func(e *playtest.End) error {
		if err := w.setUp(e); err != nil {
			return err
		}
		return e.Net.Simulate(faults)
	}, network.ClientOptions{})
	o.Until("a hero", func() bool { return w.reads > 0 })
	return w
}

func (o *outing) spoil(faults nettest.Faults) {
	if err := o.client.Net.Simulate(faults); err != nil {
		o.t.Fatal(err)
	}
}

// rest lets go of the stick, and wants both ends to agree exactly.
func (o *outing) rest() {
	o.t.Helper()
	o.client.pilot, o.client.stick = nil, stick{}
	o.For(2 * time.Second)
	if got, want := *o.client.scene.Transforms.Read(o.mine), *o.server.scene.Transforms.Read(o.own); got != want {
		o.t.Errorf("the client has %v, and the server %v", got, want)
	}
}

func (o *outing) wantCorrections(least, most int) {
	o.t.Helper()
	if n := o.client.Net.Corrections(); n < least || n > most {
		o.t.Errorf("there were %d corrections, want %d to %d", n, least, most)
	}
}

var roughLink = nettest.Faults{Loss: 0.2, Delay: 100 * time.Millisecond, Jitter: 20 * time.Millisecond, Reorder: 0.05, Duplicate: 0.05}

func TestUndisturbedPredictionIsNeverCorrected(t *testing.T) {
	for _, faults := range []nettest.Faults{{}, {Delay: 25 * time.Millisecond}, {Delay: 200 * time.Millisecond}, {Delay: 700 * time.Millisecond}, roughLink} {
		t.Run(fmt.Sprint(faults), func(t *testing.T) {
			goWalking(t, faults, func(t *testing.T, o *outing) {
				o.client.pilot = wander
				var top float32
				for range 480 {
					o.Step(1)
					if o.server.physics.Characters.Read(o.own).Grounded() {
						top = max(top, o.server.at(o.own).Y)
					}
				}
				o.rest()
				o.wantCorrections(0, 0)
				if v := o.server.vigours.Read(o.own); top < 1.59 || v.Jumps < 4 || int(v.Presses) != o.client.sounds || o.client.replayed != 0 {
					t.Errorf("it climbed to %v with %+v, after %d presses and %d replayed steps", top, v, o.client.sounds, o.client.replayed)
				}
			})
		})
	}
}

func TestTheOwnerMovesAtOnceAndOthersSeeItLater(t *testing.T) {
	goWalking(t, nettest.Faults{Delay: 100 * time.Millisecond}, func(t *testing.T, o *outing) {
		other := o.join(nettest.Faults{})
		o.rest()
		o.client.stick.Move = geom.V2(-1, 0)
		o.Step(1)
		if o.client.at(o.mine).X >= 0 || o.server.at(o.own).X != 0 {
			t.Errorf("after a tick it is at %v, and on the server at %v", o.client.at(o.mine), o.server.at(o.own))
		}
		o.Step(30)
		o.rest()
		seen := other.Net.Entity(o.server.Net.NetID(o.own))
		if other.at(seen).Distance(o.server.at(o.own)) > 0.01 || other.physics.Characters.Has(seen) || other.hero() == seen {
			t.Errorf("another client has it at %v, or predicts it", other.at(seen))
		}
	})
}

func TestAShoveIsCorrectedSmoothlyAndRollsBackNothingElse(t *testing.T) {
	goWalking(t, nettest.Faults{Delay: 100 * time.Millisecond}, func(t *testing.T, o *outing) {
		o.rest()
		c := o.client
		ball := c.World.Spawn(scene.At(-50, 500, 0), physics.Collider{}, physics.RigidBody{})
		landings := c.physics.Landings.Reader("test")
		c.stick = stick{Move: geom.V2(-1, 0), Jump: true}
		o.Step(44) // so that the client's landing is among the steps that it repeats
		o.server.scene.Transforms.Get(o.own).Position.Z += 0.3
		o.Step(30)
		o.wantCorrections(1, 1)
		c.stick.Jump = true
		o.server.physics.Characters.Get(o.own).Launch(geom.V3(0, 3, 8))

		var leap, glide float32
		at, drawn, firsts, tick, fall := c.at(o.mine), c.drawn(o.mine), c.firsts, c.Systems.Clock().Tick, float32(0)
		for range 120 {
			y := c.at(ball).Y
			o.Step(1)
			if now := y - c.at(ball).Y; now < fall || fall > 0 && now > fall+0.01 {
				t.Fatalf("a falling body went %v m in a tick, after %v", now, fall)
			} else {
				fall = now
			}
			leap, glide = max(leap, c.at(o.mine).Z-at.Z), max(glide, c.drawn(o.mine).Z-drawn.Z)
			at, drawn = c.at(o.mine), c.drawn(o.mine)
		}
		if leap < 1.5 || glide > leap/3 || drawn.Distance(at) > 1e-3 {
			t.Errorf("the entity leapt %v m and its picture %v m, which ends %v m off", leap, glide, drawn.Distance(at))
		}
		if c.firsts-firsts != 120 || c.Systems.Clock().Tick-tick != 120 || c.replayed < 24 {
			t.Errorf("120 frames had %d ticks, %d first steps and %d repeated ones", c.Systems.Clock().Tick-tick, c.firsts-firsts, c.replayed)
		}
		if n := len(landings.Read()); c.sounds != 2 || n != 2 {
			t.Errorf("two jumps had %d sounds and %d landings", c.sounds, n)
		}
		o.rest()
		o.wantCorrections(2, 2)
	})
}

func TestATeleportIsShownAtOnce(t *testing.T) {
	goWalking(t, nettest.Faults{Delay: 50 * time.Millisecond}, func(t *testing.T, o *outing) {
		o.rest()
		o.server.scene.Transforms.Get(o.own).Position = geom.V3(-100, 0, 0)
		o.Until("the correction", func() bool { return o.client.at(o.mine).X != 0 })
		if x := o.client.drawn(o.mine).X; x != -100 {
			t.Errorf("it is drawn at x = %v", x)
		}
		o.rest()
		o.wantCorrections(1, 1)
	})
}

func TestAPressWhoseDatagramsAreLostArrivesOnce(t *testing.T) {
	goWalking(t, nettest.Faults{Delay: 30 * time.Millisecond, Duplicate: 1}, func(t *testing.T, o *outing) {
		o.rest()
		o.spoil(nettest.Faults{Loss: 1})
		o.client.stick.Jump = true
		o.Step(10)
		o.spoil(nettest.Faults{Delay: 30 * time.Millisecond, Duplicate: 1})
		o.rest()
		o.wantCorrections(0, 0)
		if v := o.server.vigours.Read(o.own); v.Presses != 1 || v.Jumps != 1 {
			t.Errorf("the server has %+v", v)
		}
	})
}

func TestAClientGainsNothingByHaste(t *testing.T) {
	goWalking(t, nettest.Faults{}, func(t *testing.T, o *outing) {
		o.rest()
		o.client.stick.Move = geom.V2(-1, 0)
		for range 180 {
			if err := o.client.RunFrames(3); err != nil {
				t.Fatal(err)
			}
			o.Step(1)
		}
		// It may use up the tenth of a second by which its inputs were behind.
		if went, steps := -o.server.at(o.own).X, o.server.vigours.Read(o.own).Steps; went > 3.1*walkingSpeed || went < 2.9*walkingSpeed || uint64(steps) > o.server.Systems.Clock().Tick {
			t.Errorf("in 3 s it went %v m, and it has had %d steps in %d ticks", went, steps, o.server.Systems.Clock().Tick)
		}
		o.rest()
	})
}

func TestForgedInputsGainNothing(t *testing.T) {
	packet := func(number uint64, x float32) []byte {
		b := binary.LittleEndian.AppendUint32(append(binary.AppendUvarint(nil, number), 10, 0), math.Float32bits(x))
		return append(b, make([]byte, 4+40)...) // y, and 40 repeats
	}
	goWalking(t, nettest.Faults{}, func(t *testing.T, o *outing) {
		o.rest()
		o.client.Stalled = true
		for i := range uint64(60) {
			network.SendInputPacket(o.client.Net, packet((i+1)<<40, -1))
			o.Step(1)
		}
		if went := -o.server.at(o.own).X; went > 1.1*walkingSpeed || went < 0.9*walkingSpeed {
			t.Errorf("in a second of inputs from far ahead it went %v m", went)
		}
		var reasons []string
		o.server.Net.OnLeft(func(_ network.PlayerID, why network.Reason) { reasons = append(reasons, why.String()) })
		for _, x := range []float32{float32(math.NaN()), 50} {
			network.SendInputPacket(o.join(nettest.Faults{}).Net, packet(1000, x))
			o.Step(10)
		}
		want := "violation: an input: move: x: NaN is not a finite number; violation: an input: move: x: 50 is not from -1 to 1"
		if got := strings.Join(reasons, "; "); got != want || len(o.server.Net.Players()) != 1 {
			t.Errorf("%d players remain, after %s", len(o.server.Net.Players()), got)
		}
	})
}

func TestAGamesBadInputIsReportedAndDoesNothing(t *testing.T) {
	goWalking(t, nettest.Faults{}, func(t *testing.T, o *outing) {
		o.client.MayFail, o.client.stick.Move.X = true, float32(math.NaN())
		o.Step(10)
		o.rest()
		if err := o.client.Err(); err == nil || !strings.Contains(err.Error(), "cannot send the input: move: x: NaN") || o.server.at(o.own).X != 0 {
			t.Errorf("it is at %v, and the error is %v", o.server.at(o.own), err)
		}
	})
}

func TestASilentClientDoesNotHangInTheAir(t *testing.T) {
	goWalking(t, nettest.Faults{}, func(t *testing.T, o *outing) {
		o.rest()
		o.client.stick = stick{Move: geom.V2(-1, 0), Jump: true}
		o.Step(25)
		if o.client.Stalled = true; o.server.at(o.own).Y < 0.9 {
			t.Fatalf("it has jumped to %v", o.server.at(o.own))
		}
		o.For(1200 * time.Millisecond)
		if c := o.server.physics.Characters.Read(o.own); !c.Grounded() || c.Velocity().Len() > 1e-3 {
			t.Errorf("it is at %v, moving by %v", o.server.at(o.own), c.Velocity())
		}
		o.client.Stalled = false
		o.rest()
	})
}

func TestADriftingClockIsPacedAndNeverCorrected(t *testing.T) {
	for _, clock := range []float64{0.96, 1.04} {
		goWalking(t, nettest.Faults{Delay: 50 * time.Millisecond}, func(t *testing.T, o *outing) {
			o.client.pilot, o.client.Stalled = wander, true
			for range 1200 {
				if err := o.client.Step(time.Duration(clock * float64(time.Second) / 60)); err != nil {
					t.Fatal(err)
				}
				o.Step(1)
			}
			o.wantCorrections(0, 0)
			behind := o.client.vigours.Read(o.mine).Steps - o.server.vigours.Read(o.own).Steps
			if rate := clock * o.client.Systems.TimeScale(); math.Abs(rate-1) > 0.015 || behind > 12 {
				t.Errorf("a clock of %v runs at %v, and the server is %d steps behind", clock, rate, behind)
			}
			o.client.Stalled = false
			o.client.Net.Disconnect()
			if o.Step(2); o.client.Systems.TimeScale() != 1 {
				t.Errorf("offline, its time scale is %v", o.client.Systems.TimeScale())
			}
		})
	}
}

func TestPredictionGoesOnAfterAReconnectionAndInANewSession(t *testing.T) {
	goWalking(t, nettest.Faults{}, func(t *testing.T, o *outing) {
		walk := func() {
			o.For(time.Second)
			corrections, from := o.client.Net.Corrections(), o.server.at(o.own)
			o.client.stick.Move = geom.V2(0, 1)
			o.Step(60)
			o.rest()
			if o.wantCorrections(corrections, corrections); o.server.at(o.own).Z-from.Z < 3.5 {
				t.Errorf("it went from %v to %v", from, o.server.at(o.own))
			}
		}
		o.client.pilot = wander
		o.Step(30)
		o.spoil(nettest.Faults{Loss: 1})
		o.Until("the connection to break", func() bool { return o.client.Net.State() == network.Reconnecting })
		o.spoil(nettest.Faults{})
		o.Until("it to be mended", func() bool { return o.client.Net.State() == network.Connected })
		o.rest()
		walk()

		o.client.Net.Disconnect()
		if err := o.client.Net.Connect(o.server.Net.Address(), network.ClientOptions{}); err != nil {
			t.Fatal(err)
		}
		o.Until("a new hero", func() bool { return !o.client.hero().IsZero() && o.client.hero() != o.mine })
		o.own, o.mine = o.server.heroes[o.client.Net.Me()], o.client.hero()
		walk()
		o.wantCorrections(0, 0)
	})
}

func TestAnEntityChangesHands(t *testing.T) {
	goWalking(t, nettest.Faults{Delay: 50 * time.Millisecond}, func(t *testing.T, o *outing) {
		other, owners := o.join(nettest.Faults{}), ecs.NewMap[network.Replicated](o.server.World)
		o.client.stick.Move = geom.V2(-1, 0)
		o.Step(30)
		owners.Get(o.own).Owner, other.stick.Move = other.Net.Me(), geom.V2(0, -1)
		o.Step(60)
		other.stick = stick{}
		o.For(time.Second)
		want, theirs := o.server.at(o.own), other.Net.Entity(o.server.Net.NetID(o.own))
		if !o.client.hero().IsZero() || o.client.at(o.mine).Distance(want) > 0.01 || other.at(theirs) != want || want.Z > -3 {
			t.Errorf("it is at %v, for its old owner at %v, and for its new one at %v", want, o.client.at(o.mine), other.at(theirs))
		}
		owners.Get(o.own).Owner = o.client.Net.Me()
		o.Step(60)
		o.rest()
		if o.client.hero() != o.mine || o.server.at(o.own).X > want.X-2 {
			t.Errorf("given back, it went from %v to %v", want, o.server.at(o.own))
		}
	})
}

func TestAHostAndAnOfflineGameStepTheirOwnEntities(t *testing.T) {
	playtest.Run(t, func(t *testing.T, s *playtest.Session) {
		host, alone := new(walker), new(walker)
		s.Serve(host.setUp, network.ServerOptions{Play: true})
		guest := (&outing{Session: s}).join(nettest.Faults{})
		s.Add(alone.setUp)
		single := alone.World.Spawn(network.Predicted{}, physics.Character{}, vigour{})
		ownerless := host.World.Spawn(scene.At(-20, 3, 0), network.Replicated{}, network.Predicted{}, physics.Character{}, vigour{})
		hero := host.heroes[host.Net.Me()]
		host.stick.Move, alone.stick.Move = geom.V2(-1, 0), geom.V2(-1, 0)
		if s.Step(1); host.at(hero).X >= 0 {
			t.Error("the host's hero does not move in the first tick")
		}
		s.Step(59)
		host.stick = stick{}
		s.For(time.Second)
		if seen := guest.at(guest.Net.Entity(host.Net.NetID(hero))); seen.Distance(host.at(hero)) > 0.01 || seen.X > -3.5 || guest.at(guest.hero()).X != 0 {
			t.Errorf("the host's hero is at %v and seen at %v, and the guest's at %v", host.at(hero), seen, guest.at(guest.hero()))
		}
		if x := alone.at(single).X; math.Abs(float64(x)+float64(alone.reads)*walkingSpeed/60) > 0.01 || host.at(ownerless).Distance(geom.V3(-20, 0, 0)) > 0.01 {
			t.Errorf("the offline hero is at x = %v, and the one without an owner at %v", x, host.at(ownerless))
		}
	})
}

func TestEndsThatCannotPredictAlikeAreToldSo(t *testing.T) {
	goWalking(t, nettest.Faults{}, func(t *testing.T, o *outing) {
		for want, change := range map[string]func(*playtest.End){
			"tick rate":   func(e *playtest.End) { e.Systems.SetTickRate(30) },
			"rollback of": func(e *playtest.End) { network.Rollback[stick](e.Net) },
		} {
			var why *network.Reason
			e := o.Add(new(walker).setUp)
			change(e)
			e.Net.OnDisconnected(func(r network.Reason) { why = &r })
			if err := e.Net.Connect(o.server.Net.Address(), network.ClientOptions{}); err != nil {
				t.Fatal(err)
			}
			if o.Until("a refusal", func() bool { return why != nil }); why.Cause != network.Mismatch || !strings.Contains(why.Text, want) {
				t.Errorf("the reason is %v, want %q", why, want)
			}
			o.Remove(e)
		}
	})
}
