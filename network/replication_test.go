package network_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/inside/registryx"
	"github.com/carina-engine/carina/network"
	"github.com/carina-engine/carina/network/nettest"
	"github.com/carina-engine/carina/network/playtest"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/snapshot"
)

type Purse struct {
	Life    float32
	Cash    int32
	Motto   string
	Target  ecs.Entity
	Friends []ecs.Entity
	Scratch int
	Secret  int `net:"-"`
}

type Quest struct{ Step int }

var badWeather = nettest.Faults{Loss: 0.2, Delay: 100 * time.Millisecond, Jitter: 30 * time.Millisecond, Reorder: 0.05, Duplicate: 0.05}

func replicating(e *playtest.End) error {
	if err := e.Use(&scene.Plugin{}, e.Net); err != nil {
		return err
	}
	network.Replicate[Purse](e.Net, network.Precision("life", 0.5), network.OwnerOnly("cash"), network.Omit("scratch"))
	network.Replicate[Quest](e.Net, network.OwnerOnly())
	return nil
}

// realm is a server, with what a test needs to change it and to look at its clients.
type realm struct {
	*playtest.Session
	t *testing.T
}

func inRealm(t *testing.T, test func(t *testing.T, r realm, server, client *playtest.End)) {
	playtest.Run(t, func(t *testing.T, s *playtest.Session) {
		r := realm{s, t}
		server := s.Serve(replicating, network.ServerOptions{})
		test(t, r, server, r.join())
	})
}

func (r realm) join() *playtest.End { return r.Join(replicating, network.ClientOptions{}) }

func (r realm) must(err error) {
	if r.t.Helper(); err != nil {
		r.t.Fatal(err)
	}
}

func (r realm) put(path string, components ...any) ecs.Entity {
	r.t.Helper()
	e, err := r.Server.Registry.Place(path, append([]any{network.Replicated{}}, components...)...)
	r.must(err)
	return e
}

// twin returns a client's replica of one of the server's entities.
func (r realm) twin(client *playtest.End, e ecs.Entity) ecs.Entity {
	return client.Net.Entity(r.Server.Net.NetID(e))
}

func (r realm) settle() { r.Step(30) }

func part[T any](end *playtest.End, e ecs.Entity) *T { return ecs.NewMap[T](end.World).Get(e) }

func replicated(end *playtest.End) []ecs.Entity {
	return slices.Collect(ecs.NewQuery(end.World, ecs.With[network.Replicated]()).Entities())
}

func TestReplicasFollowTheirComponents(t *testing.T) {
	inRealm(t, func(t *testing.T, r realm, server, owner *playtest.End) {
		hero := r.put("/game/hero", scene.At(1.234, 0, -7), Purse{Life: 9.7, Cash: 5, Motto: "剣", Scratch: 1, Secret: 2}, Quest{3})
		part[network.Replicated](server, hero).Owner = owner.Net.Me()
		other := r.join()
		r.settle()
		mine, theirs := r.twin(owner, hero), r.twin(other, hero)
		if got := part[Purse](owner, mine); !reflect.DeepEqual(got, &Purse{Life: 9.5, Cash: 5, Motto: "剣"}) || part[Quest](owner, mine).Step != 3 {
			t.Errorf("the owner has %+v", got)
		}
		if got := part[Purse](other, theirs); got.Cash != 0 || got.Life != 9.5 || part[Quest](other, theirs) != nil {
			t.Errorf("another has %+v and %v", got, part[Quest](other, theirs))
		}
		if path, at := other.Registry.Path(theirs), part[scene.Transform](other, theirs); path != "/game/hero" || *at != scene.At(1.23, 0, -7) {
			t.Errorf("%s is at %v", path, at)
		}

		part[Purse](other, theirs).Scratch, part[Purse](other, theirs).Life = 7, 1000
		part[network.Replicated](server, hero).Owner = other.Net.Me()
		r.settle()
		if part[Purse](owner, mine).Cash != 0 || part[Quest](owner, mine) != nil {
			t.Error("the old owner kept what is private")
		}
		if got := part[Purse](other, theirs); got.Cash != 5 || got.Life != 9.5 || got.Scratch != 7 || part[Purse](server, hero).Life != 9.7 {
			t.Errorf("the new owner has %+v", got)
		}

		server.World.Remove(hero, ecs.IDOf[Purse](server.World), ecs.IDOf[scene.Transform](server.World))
		if r.settle(); part[Purse](other, theirs) != nil || part[scene.Transform](other, theirs) != nil || !other.World.Alive(theirs) {
			t.Error("removed components stayed")
		}
	})
}

func TestInterestDecidesWhatAppears(t *testing.T) {
	inRealm(t, func(t *testing.T, r realm, server, client *playtest.End) {
		var log []string
		client.Net.OnAppeared(func(e ecs.Entity) { log = append(log, "+"+client.Registry.Name(e)) })
		client.Net.OnGone(func(e ecs.Entity) { log = append(log, "-"+client.Registry.Name(e)) })
		expect := func(want string) {
			t.Helper()
			r.settle()
			if slices.Sort(log); strings.Join(log, " ") != want {
				t.Errorf("got %q, want %q", log, want)
			}
			log = nil
		}
		hero := r.put("/hero", scene.At(0, 0, 0), network.Replicated{Zone: 1, Owner: client.Net.Me()})
		wolf := r.put("/wolf", scene.At(10.5, 0, 0), network.Replicated{Zone: 1})
		r.put("/wolf/fang", scene.At(0, 0, 0))
		r.put("/ghost", scene.At(0, 0, 0), network.Replicated{Zone: 2, Always: true})
		r.put("/moon", scene.At(900, 0, 0), network.Replicated{Always: true})
		r.put("/score", network.Replicated{Zone: 1})
		part[Purse](server, r.put("/hunter", scene.At(1, 0, 0), network.Replicated{Zone: 1}, Purse{})).Target = wolf
		server.Net.SetInterest(client.Net.Me(), network.Interest{Around: hero, Radius: 10, Zone: 1})
		expect("+hero +hunter +moon +score")
		hunter, _ := client.Registry.Lookup("/hunter")
		for _, step := range []struct {
			x    float32
			want string
			seen bool
		}{{9.5, "+fang +wolf", true}, {10.9, "", true}, {11.1, "-fang -wolf", false}, {10.1, "", false}, {-3, "+fang +wolf", true}} {
			part[scene.Transform](server, wolf).Position.X = step.x
			expect(step.want)
			if target := part[Purse](client, hunter).Target; target != r.twin(client, wolf) || target.IsZero() == step.seen || server.Net.Sees(client.Net.Me(), wolf) != step.seen {
				t.Errorf("with the wolf at %v the hunter's target is %v", step.x, target)
			}
		}
		server.Net.SetInterest(client.Net.Me(), network.Interest{Zone: 2})
		expect("+ghost -fang -hunter -score -wolf")
		client.Net.Disconnect()
		expect("-ghost -hero -moon")
		if left := replicated(client); len(left) > 0 {
			t.Errorf("%v outlived the session", left)
		}
	})
}

func TestAClientsOwnObjectIsTakenOverAndGivenBack(t *testing.T) {
	inRealm(t, func(t *testing.T, r realm, _, client *playtest.End) {
		own, err := client.Registry.Place("/level/door", scene.At(0, 0, 0))
		r.must(err)
		door := r.put("/level/door", scene.At(0, 2, 0))
		r.put("/made/on/the/way", scene.At(0, 0, 0))
		if r.settle(); r.twin(client, door) != own || part[scene.Transform](client, own).Position.Y != 2 {
			t.Fatal("the door was not taken over")
		}
		client.Net.Disconnect()
		r.Step(2)
		if _, stayed := client.Registry.Lookup("/made"); stayed || !client.World.Alive(own) || len(replicated(client)) > 0 {
			t.Errorf("the door is alive: %v; /made stayed: %v", client.World.Alive(own), stayed)
		}
	})
}

func TestEndsMustReplicateAlike(t *testing.T) {
	inRealm(t, func(t *testing.T, r realm, server, _ *playtest.End) {
		odd := r.Add(replicating)
		network.Replicate[Purse](odd.Net)
		var why network.Reason
		odd.Net.OnDisconnected(func(reason network.Reason) { why = reason })
		r.must(odd.Net.Connect(server.Net.Address(), network.ClientOptions{}))
		r.Until("the refusal", func() bool { return why.Text != "" })
		if why.Cause != network.Mismatch || !strings.Contains(why.Text, "Purse") {
			t.Errorf("got %v", why)
		}
		for want, option := range map[string]network.ReplicateOption{
			`"life"`: network.Omit("lfie"), "1e-9": network.Precision("life", 0), "no floating-point": network.Precision("cash", 1),
		} {
			func() {
				defer func() {
					if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
						t.Errorf("got %q, want %s", got, want)
					}
				}()
				network.Replicate[Purse](odd.Net, option)
			}()
		}
	})
}

func TestARefusedValueLeavesTheOldOne(t *testing.T) {
	inRealm(t, func(t *testing.T, r realm, server, client *playtest.End) {
		client.MayFail = true
		registry.Component[Purse](client.Registry).Check(func(p *Purse) error {
			if p.Life < 0 {
				return errors.New("life is below 0")
			}
			return nil
		})
		e := r.put("/hero", Purse{Life: 1})
		r.settle()
		part[Purse](server, e).Life = -1
		if r.settle(); part[Purse](client, r.twin(client, e)).Life != 1 || !strings.Contains(fmt.Sprint(client.Err()), "/hero.Purse: life is below 0") {
			t.Errorf("the client says %v", client.Err())
		}
	})
}

func TestEntitiesAtRestCostNothing(t *testing.T) {
	inRealm(t, func(t *testing.T, r realm, server, client *playtest.End) {
		for i := range 300 {
			r.put("", scene.At(float32(i), 0, 0), Purse{Life: 3})
		}
		r.settle()
		before := server.Net.Stats().BytesSent
		r.Step(60)
		if sent := server.Net.Stats().BytesSent - before; sent > 20*4 || len(replicated(client)) != 300 {
			t.Errorf("%d bytes in a second, for %d entities", sent, len(replicated(client)))
		}
	})
}

// describe gives all that one player should have of each entity, by id.
func describe(end *playtest.End, player network.PlayerID) map[network.NetID]string {
	all := map[network.NetID]string{}
	for _, e := range replicated(end) {
		mark := *part[network.Replicated](end, e)
		text := fmt.Sprintf("%q %q under %d %v %.2f", end.Registry.Path(e), end.Registry.Name(e), end.Net.NetID(end.World.Parent(e)), mark, part[scene.Transform](end, e).Position)
		if purse := part[Purse](end, e); purse != nil {
			text += fmt.Sprint(purse.Life, len(purse.Motto), end.Net.NetID(purse.Target))
			for _, friend := range purse.Friends {
				text += fmt.Sprint(" ", end.Net.NetID(friend))
			}
			if mark.Owner == player {
				text += fmt.Sprint(" cash ", purse.Cash)
			}
		}
		all[end.Net.NetID(e)] = text
	}
	return all
}

// meddle makes one change to a server. Its few names and quick deaths make paths and handles collide.
func meddle(rng *rand.Rand, server *playtest.End) {
	all, reg := replicated(server), server.Registry
	name := func() string { return string(rune('a' + rng.IntN(3))) }
	if len(all) < 12 {
		_, _ = reg.Place([]string{"", "/" + name(), "/game/" + name(), "/game/x/y/" + name()}[rng.IntN(4)], network.Replicated{}, scene.At(0, 0, 0))
		return
	}
	e, other := all[rng.IntN(len(all))], all[rng.IntN(len(all))]
	switch rng.IntN(9) {
	case 0:
		server.World.Destroy(e)
	case 1:
		_ = reg.Rename(e, name())
	case 2:
		_ = reg.SetParent(e, other)
	case 3:
		_ = reg.SetParent(e, ecs.Entity{})
	case 4:
		server.World.Set(e, Purse{
			Life: float32(rng.IntN(9)), Cash: rng.Int32(), Motto: strings.Repeat("x", rng.IntN(8)/7*2000), Target: other, Friends: slices.Clone(all[:rng.IntN(3)]),
		})
	case 5:
		server.World.Remove(e, ecs.IDOf[Purse](server.World))
	case 6:
		part[network.Replicated](server, e).Owner = network.PlayerID(rng.IntN(3))
	default:
		part[scene.Transform](server, e).Position = geom.V3(float32(rng.IntN(99))/4, 0, 1)
	}
}

func TestClientsConvergeThroughBadWeather(t *testing.T) {
	for seed := range uint64(2) {
		inRealm(t, func(t *testing.T, r realm, server, first *playtest.End) {
			rng, clients, alive := rand.New(rand.NewPCG(seed, 2)), []*playtest.End{first}, 0
			first.Net.OnAppeared(func(ecs.Entity) { alive++ })
			first.Net.OnGone(func(ecs.Entity) { alive-- })
			r.must(first.Net.Simulate(badWeather))
			var saved snapshot.Snapshot
			for round := range 8 {
				for range 120 {
					meddle(rng, server)
					r.Step(1)
				}
				switch round {
				case 1:
					r.must(server.Snapshots.Take(&saved))
				case 2:
					clients = append(clients, r.join())
				case 4:
					r.must(server.Snapshots.Restore(&saved))
				}
				r.Step(240)
				for _, c := range clients {
					if got, want := describe(c, c.Net.Me()), describe(server, c.Net.Me()); !reflect.DeepEqual(got, want) {
						t.Fatalf("seed %d, round %d: player %d has\n%v\nwant\n%v", seed, round, c.Net.Me(), got, want)
					}
				}
				if alive != len(replicated(first)) {
					t.Fatalf("seed %d: %d more appeared than went, and there are %d", seed, alive, len(replicated(first)))
				}
			}
		})
	}
}

func TestReplicasOutliveAReconnection(t *testing.T) {
	inRealm(t, func(t *testing.T, r realm, server, client *playtest.End) {
		kept, lost := r.put("/kept", scene.At(0, 0, 0)), r.put("/lost", scene.At(0, 0, 0))
		r.settle()
		twin := r.twin(client, kept)
		r.must(client.Net.Simulate(nettest.Faults{Loss: 1}))
		server.World.Destroy(lost)
		server.World.Set(kept, scene.At(5, 0, 0), Purse{Motto: strings.Repeat("x", 5000)})
		r.Until("the break", func() bool { return client.Net.State() == network.Reconnecting })
		r.must(client.Net.Simulate(nettest.Faults{}))
		r.Until("the return", func() bool { return client.Net.State() == network.Connected })
		r.Step(90)
		if got, want := describe(client, 1), describe(server, 1); !reflect.DeepEqual(got, want) || r.twin(client, kept) != twin {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}

func TestAClientsSaveDoesNotKeepReplicas(t *testing.T) {
	inRealm(t, func(t *testing.T, r realm, _, client *playtest.End) {
		r.put("/game/hero", scene.At(0, 0, 0))
		r.settle()
		var saved snapshot.Snapshot
		r.must(errors.Join(client.Snapshots.Take(&saved), client.Snapshots.Restore(&saved)))
		if r.settle(); len(replicated(client)) > 0 || client.Net.State() != network.Offline {
			t.Errorf("the client is %v, with %v", client.Net.State(), replicated(client))
		}
	})
}

func TestARedefinedComponentIsLeftOut(t *testing.T) {
	playtest.Run(t, func(t *testing.T, s *playtest.Session) {
		r := realm{s, t}
		setUp := func(e *playtest.End) error {
			r.must(replicating(e))
			_, err := e.Registry.Define("Ammo", registry.Prop{Name: "shots", Value: 1.0}, registry.Prop{Name: "kind", Value: "lead"})
			r.must(err)
			service, _ := e.Registry.Lookup("/sys/servers/network")
			_, err = registryx.MemberNamed(e.Registry, service, "replicate").Call(service, "Ammo", map[string]any{"precision": map[string]any{"shots": 1.0}})
			return err
		}
		server := s.Serve(setUp, network.ServerOptions{})
		client, gun := s.Join(setUp, network.ClientOptions{}), r.put("/gun")
		r.must(server.Registry.Add(gun, "Ammo", map[string]any{"shots": 5.8}))
		r.settle()
		twin := r.twin(client, gun)
		if shots, err := registryx.MemberNamed(client.Registry, twin, "shots").Get(twin); shots != 6.0 {
			t.Fatalf("got %v, %v", shots, err)
		}
		server.MayFail = true
		r.must(server.Registry.Redefine("Ammo", registry.Prop{Name: "shots", Value: 1.0}))
		if r.settle(); registryx.MemberNamed(client.Registry, twin, "shots") != nil || !strings.Contains(fmt.Sprint(server.Err()), "Ammo") {
			t.Errorf("the server says %v", server.Err())
		}
	})
}
