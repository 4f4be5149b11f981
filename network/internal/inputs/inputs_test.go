package inputs

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/carina-engine/carina/network/internal/wire"
)

func accept([]byte) error { return nil }

// trial is a client and a server on a link whose times are in the server's ticks.
// Each input holds its own number.
type trial struct {
	t             *testing.T
	delay, jitter int
	loss          float64
	clock         float64 // the client's ticks for each of the server's
	deaf          bool    // the client ignores the pace

	log     Log
	queue   *Queue
	random  *rand.Rand
	flights map[int][]func()
	now     int
	due     float64
	pace    float64

	applied []uint64
	idle    int
	busiest int // steps in one tick
	uneven  int // ticks without exactly one step
}

func (x *trial) post(arrive func()) {
	for copies := 1 + x.random.IntN(10)/9; copies > 0; copies-- {
		if x.random.Float64() >= x.loss {
			at := x.now + 1 + x.delay + x.random.IntN(x.jitter+1)
			x.flights[at] = append(x.flights[at], arrive)
		}
	}
}

func (x *trial) run(ticks int) {
	if x.queue == nil {
		x.queue, x.random, x.flights, x.pace = NewQueue(60), rand.New(rand.NewPCG(1, 2)), map[int][]func(){}, 1
	}
	for range ticks {
		x.now++
		for _, arrive := range x.flights[x.now] {
			arrive()
		}
		delete(x.flights, x.now)
		for x.due += x.clock * x.pace; x.due >= 1; x.due-- {
			x.log.Add(binary.AppendUvarint(nil, x.log.Newest()+1))
			packet := x.log.AppendPacket(nil, 1000)
			x.post(func() {
				if err := x.queue.Take(packet, accept); err != nil {
					x.t.Fatal(err)
				}
			})
		}
		steps := 0
		x.queue.Tick(func(input []byte, given bool) {
			if steps++; given {
				number, _ := binary.Uvarint(input)
				x.applied = append(x.applied, number)
			} else {
				x.idle++
			}
		})
		if x.busiest = max(x.busiest, steps); steps != 1 {
			x.uneven++
		}
		if len(x.applied)+x.idle > x.now {
			x.t.Fatalf("%d steps in %d ticks", len(x.applied)+x.idle, x.now)
		}
		if sent := x.queue.Receipt().Append(nil); x.now%3 == 0 {
			x.post(func() {
				receipt := ReadReceipt(&wire.Reader{Data: sent})
				if !x.log.Confirm(receipt) {
					x.t.Fatalf("%+v is refused", receipt)
				}
				if !x.deaf {
					x.pace = receipt.Pace(60)
				}
			})
		}
	}
}

func (x *trial) wantsEachOnce() {
	x.t.Helper()
	for i, number := range x.applied {
		if number != uint64(i+1) {
			x.t.Fatalf("step %d had input %d", i+1, number)
		}
	}
	if waiting := int(x.log.Newest()) - len(x.applied); x.idle > 0 || waiting > x.delay+x.jitter+15 {
		x.t.Errorf("%d steps had no input, and %d inputs are waiting", x.idle, waiting)
	}
}

func TestEachInputIsAppliedOnceWhateverTheLinkAndTheClocks(t *testing.T) {
	for _, clock := range []float64{1, 0.9999, 1.0001, 0.95, 1.05} {
		for _, x := range []*trial{{}, {delay: 6, jitter: 3, loss: 0.2}, {delay: 20, jitter: 5, loss: 0.3}} {
			t.Run(fmt.Sprint(clock, x.delay), func(t *testing.T) {
				x.t, x.clock = t, clock
				x.run(60 * 200)
				x.wantsEachOnce()
				if clock == 1 && x.uneven > x.now/20 {
					t.Errorf("%d of %d ticks had no step or several, which others would see as a stutter", x.uneven, x.now)
				}
			})
		}
	}
}

func TestAShortOutageLosesNothingAndALongOneLeavesNoBacklog(t *testing.T) {
	x := &trial{t: t, clock: 1, delay: 4}
	x.run(100)
	x.loss = 1
	x.run(20)
	x.loss = 0
	x.run(180)
	x.wantsEachOnce()

	x.loss = 1
	x.run(300)
	if x.idle < 300-4-30 {
		t.Errorf("5 s of silence had %d steps", x.idle)
	}
	x.loss = 0
	x.run(240)
	if waiting := x.log.Newest() - x.applied[len(x.applied)-1]; waiting > 4+2 || !slices.IsSorted(x.applied) || x.busiest > catchUp {
		t.Errorf("%d inputs are waiting, after up to %d in a tick", waiting, x.busiest)
	}
}

func TestAClientHasAsManyStepsAsTheServerHasTicks(t *testing.T) {
	for _, clock := range []float64{0, 0.05, 0.5, 1.2, 20} {
		x := &trial{t: t, clock: clock, deaf: true}
		x.run(1000) // which fails at a step too many
		// The wait for its first input is not made up for.
		least := 1000 - 30 - int(min(1/clock, 90))
		if steps := len(x.applied) + x.idle; steps < least {
			t.Errorf("with a clock of %v it had %d steps", clock, steps)
		}
	}
}

func TestNumbersFarAheadGainNothing(t *testing.T) {
	q, steps := NewQueue(60), 0
	for tick := range uint64(100) {
		packet := append(binary.AppendUvarint(nil, math.MaxUint64/100*(tick+1)), 2, 7)
		if err := q.Take(append(packet, make([]byte, window-1)...), accept); err != nil {
			t.Fatal(err)
		}
		q.Tick(func([]byte, bool) { steps++ })
	}
	if steps != 100 {
		t.Errorf("100 ticks had %d steps", steps)
	}
}

func TestPacketsAreSmallAndBounded(t *testing.T) {
	var l Log
	for _, input := range []string{"ab", "ab", "c", "c", "c"} {
		l.Add([]byte(input))
	}
	l.Confirm(Receipt{Received: 1})
	if got, want := l.AppendPacket(nil, 100), []byte{5, 2, 'c', 0, 0, 3, 'a', 'b'}; !bytes.Equal(got, want) {
		t.Errorf("the packet is %v, want %v", got, want)
	}
	if got := l.AppendPacket([]byte{9}, 7); !bytes.Equal(got, []byte{9, 5, 2, 'c', 0, 0}) {
		t.Errorf("in 7 bytes the packet is %v", got)
	}
	if l.Confirm(Receipt{Received: 6}) {
		t.Error("an input that was never made is confirmed")
	}
}

func FuzzTake(f *testing.F) {
	f.Add([]byte{5, 2, 'c', 0, 0, 3, 'a', 'b'}, []byte{6, 2, 0xff})
	f.Add([]byte{1, 0}, []byte{0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 1, 1, 0})
	check := func(input []byte) error {
		if bytes.Contains(input, []byte{0xff}) {
			return errors.New("bad")
		}
		return nil
	}
	f.Fuzz(func(t *testing.T, a, b []byte) {
		q := NewQueue(60)
		for _, packet := range [][]byte{a, b, a} {
			before, steps := q.Receipt(), 0
			if err := q.Take(packet, check); err != nil && q.Receipt() != before {
				t.Fatalf("%v, but the queue has changed", err)
			}
			q.Tick(func(input []byte, _ bool) {
				if steps++; check(input) != nil || len(input) > MaxSize || steps > 3 {
					t.Fatalf("step %d has %x", steps, input)
				}
			})
			r := wire.Reader{Data: q.Receipt().Append(nil)}
			if got := ReadReceipt(&r); r.End() != nil || got != q.Receipt() || got.Applied < before.Applied {
				t.Fatalf("%+v reads as %+v: %v", q.Receipt(), got, r.Err)
			}
		}
	})
}
