package network_test

import (
	"math/rand/v2"
	"net"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/carina-engine/carina/network"
	"github.com/carina-engine/carina/network/playtest"
)

// metered counts what passes a socket, with the headers of UDP and IPv4.
type metered struct {
	net.PacketConn
	in, out *atomic.Int64
}

const udpAndIP = 28

func (m metered) ReadFrom(p []byte) (int, net.Addr, error) {
	n, from, err := m.PacketConn.ReadFrom(p)
	m.in.Add(int64(n + udpAndIP))
	return n, from, err
}

func (m metered) WriteTo(p []byte, to net.Addr) (int, error) {
	m.out.Add(int64(len(p) + udpAndIP))
	return m.PacketConn.WriteTo(p, to)
}

func (metered) SetReadBuffer(int) error  { return nil }
func (metered) SetWriteBuffer(int) error { return nil }

// BenchmarkReplicationOnLoopback runs a server and 64 whole clients on real sockets.
// An operation is a second of the game. Its rates are per client and second.
func BenchmarkReplicationOnLoopback(b *testing.B) {
	s := playtest.Loopback(b)
	server := s.Serve(replicating, network.ServerOptions{})
	crowd := network.StartCrowd(server.App, rand.New(rand.NewPCG(1, 1)))
	down, up := make([]atomic.Int64, network.CrowdPlayers), new(atomic.Int64)
	for i := range down {
		client := s.Join(func(e *playtest.End) error {
			e.Net.Sockets = func(string) (net.PacketConn, error) {
				socket, err := net.ListenPacket("udp4", "127.0.0.1:0")
				return metered{socket, &down[i], up}, err
			}
			return replicating(e)
		}, network.ClientOptions{})
		server.Net.SetInterest(client.Net.Me(), network.Interest{Around: crowd[i], Radius: network.CrowdRadius})
	}
	s.Step(60)
	for i := range down {
		down[i].Store(0)
	}
	up.Store(0)
	var sends, others []time.Duration
	var seen, mostSeen, off float64
	for b.Loop() {
		for range 60 {
			before, start := server.Net.Stats().BytesSent, time.Now()
			if err := server.RunFrames(1); err != nil {
				b.Fatal(err)
			}
			if took := time.Since(start); server.Net.Stats().BytesSent != before {
				sends = append(sends, took)
			} else {
				others = append(others, took)
			}
			for _, client := range s.Ends[1:] {
				if err := client.RunFrames(1); err != nil {
					b.Fatal(err)
				}
			}
			time.Sleep(time.Second/60 - time.Since(start))
		}
		for _, client := range s.Ends[1:] {
			n := float64(len(replicated(client)))
			seen, mostSeen = seen+n, max(mostSeen, n)
			off = max(off, (server.Net.ShownTick()-client.Net.ShownTick())/60)
		}
	}
	var total, most float64
	for i := range down {
		total, most = total+float64(down[i].Load()), max(most, float64(down[i].Load()))
	}
	seconds := float64(b.N)
	slices.Sort(sends)
	slices.Sort(others)
	b.ReportMetric(total/seconds/network.CrowdPlayers/1000, "KB/s-down")
	b.ReportMetric(most/seconds/1000, "KB/s-down-most")
	b.ReportMetric(float64(up.Load())/seconds/network.CrowdPlayers/1000, "KB/s-up")
	b.ReportMetric(seen/seconds/network.CrowdPlayers, "replicas")
	b.ReportMetric(mostSeen, "replicas-most")
	b.ReportMetric(off*1000, "ms-behind-most")
	b.ReportMetric(sends[len(sends)/2].Seconds()*1000, "ms/sending-tick")
	b.ReportMetric(others[len(others)/2].Seconds()*1000, "ms/other-tick")
}
