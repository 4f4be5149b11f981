package nettest_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"net"
	"os"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/carina-engine/carina/network/nettest"
)

func Example() {
	var network nettest.Network
	server, _ := network.Listen("127.0.0.1:7777")
	socket, _ := network.Listen(":0")
	client := nettest.Wrap(socket, 1, nettest.Faults{Loss: 1})
	defer server.Close()
	defer client.Close()

	_, _ = client.WriteTo([]byte("lost"), server.LocalAddr())
	client.Set(nettest.Faults{Delay: time.Millisecond})
	_, _ = client.WriteTo([]byte("late"), server.LocalAddr())

	buf := make([]byte, 16)
	n, _, _ := server.ReadFrom(buf)
	fmt.Println(string(buf[:n]))
	// Output: late
}

func listen(t *testing.T, n *nettest.Network, address string) net.PacketConn {
	t.Helper()
	c, err := n.Listen(address)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

type arrival struct {
	number int
	delay  time.Duration
}

const packets = 5000

// trial sends a packet each millisecond, out of a Link or into it.
func trial(t *testing.T, seed uint64, faults nettest.Faults, inward bool) (got []arrival) {
	synctest.Test(t, func(t *testing.T) {
		var n nettest.Network
		var from, to net.PacketConn = nettest.Wrap(listen(t, &n, ":0"), seed, faults), listen(t, &n, ":0")
		if inward {
			from, to = to, from
		}
		defer from.Close()
		defer to.Close()
		start, buf := time.Now(), make([]byte, 8)
		go func() {
			for i := range uint64(packets) {
				_, _ = from.WriteTo(binary.BigEndian.AppendUint64(nil, i), to.LocalAddr())
				time.Sleep(time.Millisecond)
			}
		}()
		_ = to.SetReadDeadline(start.Add(time.Minute))
		for {
			_, sender, err := to.ReadFrom(buf)
			if errors.Is(err, os.ErrDeadlineExceeded) {
				return
			}
			if err != nil || sender.String() != from.LocalAddr().String() {
				t.Fatal(sender, err)
			}
			i := int(binary.BigEndian.Uint64(buf))
			got = append(got, arrival{i, time.Since(start) - time.Duration(i)*time.Millisecond})
		}
	})
	return got
}

func TestDelayAloneKeepsOrder(t *testing.T) {
	got := trial(t, 1, nettest.Faults{Delay: time.Second}, false)
	for i := range packets {
		if i >= len(got) || got[i] != (arrival{i, time.Second}) {
			t.Fatalf("packet %d of %d is wrong", i, len(got))
		}
	}
}

func TestFaultsComeAtTheirRates(t *testing.T) {
	const ms = time.Millisecond
	faults := nettest.Faults{Loss: 0.2, Delay: 100 * ms, Jitter: 10 * ms, Reorder: 0.1, Duplicate: 0.05}
	for _, inward := range []bool{false, true} {
		got := trial(t, 7, faults, inward)
		seen, held, early := map[int]bool{}, 0, 0
		for _, a := range got {
			seen[a.number] = true
			if a.delay >= 140*ms {
				held++
				a.delay -= 50 * ms
			}
			if a.delay < 90*ms || a.delay > 110*ms {
				t.Fatalf("a delay of %v", a.delay)
			}
			if a.delay < 95*ms {
				early++
			}
		}
		rate := func(name string, k, n int, p float64) {
			if math.Abs(float64(k)/float64(n)-p) > 4*math.Sqrt(p*(1-p)/float64(n)) {
				t.Errorf("%s: %d of %d, want a share of %v", name, k, n, p)
			}
		}
		rate("lost", packets-len(seen), packets, 0.2)
		rate("doubled", len(got)-len(seen), len(seen), 0.05)
		rate("held back", held, len(got), 0.1)
		rate("early", early, len(got), 0.25)
		if !slices.Equal(got, trial(t, 7, faults, inward)) || slices.Equal(got, trial(t, 8, faults, inward)) {
			t.Error("the seed does not decide the run")
		}
	}
}

func TestCloseDeliversWhatWasSent(t *testing.T) {
	var sockets [2]net.PacketConn
	for i := range sockets {
		var err error
		if sockets[i], err = net.ListenPacket("udp", "127.0.0.1:0"); err != nil {
			t.Fatal(err)
		}
		defer sockets[i].Close()
	}
	link := nettest.Wrap(sockets[0], 1, nettest.Faults{Delay: 20 * time.Millisecond})
	_, err := link.WriteTo([]byte("bye"), sockets[1].LocalAddr())
	if err := errors.Join(err, link.Close(), sockets[1].SetReadDeadline(time.Now().Add(time.Minute))); err != nil {
		t.Fatal(err)
	}
	if n, _, err := sockets[1].ReadFrom(make([]byte, 8)); n != 3 || err != nil {
		t.Error(n, err)
	}
	if _, _, err := link.ReadFrom(nil); !errors.Is(err, net.ErrClosed) {
		t.Error(err)
	}
}

func TestAddresses(t *testing.T) {
	var n nettest.Network
	first := listen(t, &n, "localhost:32768")
	for _, address := range []string{":32768", "0.0.0.0:32768", "127.0.0.1:32768", "nowhere", ""} {
		if _, err := n.Listen(address); err == nil {
			t.Errorf("listened on %q", address)
		}
	}
	if got := listen(t, &n, ":0").LocalAddr().String(); got != "127.0.0.1:32769" {
		t.Errorf("the free port is %s", got)
	}
	if err := first.Close(); err != nil {
		t.Fatal(err)
	}
	listen(t, &n, ":32768")
}
