package network_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/carina-engine/carina/network"
	"github.com/carina-engine/carina/network/playtest"
)

func TestABadClientIsDroppedAlone(t *testing.T) {
	raw := func(kind byte, data ...byte) func(*talker) {
		return func(k *talker) { k.Net.SendRaw(kind, data, true) }
	}
	playtest.Run(t, func(t *testing.T, s *playtest.Session) {
		server := serveTalker(s, network.ServerOptions{})
		good := joinTalker(s)
		cases := []struct {
			want  string
			wrong func(*talker)
		}{
			{"a message has no type", raw(network.KindMessage)},
			{"no message with the number 99", raw(network.KindMessage, 99)},
			{"news does not go that way", raw(network.KindMessage, 3, 0)},
			{"line: text: the data ends early", raw(network.KindMessage, 1, 0, 5, 'a')},
			{"line: text: the text is not UTF-8", raw(network.KindMessage, 1, 0, 1, 0xff)},
			{"order: 1 bytes follow the end", raw(network.KindMessage, 2, 0, 0)},
			{"more than the 200 characters", raw(network.KindMessage, append([]byte{1, 0, 201, 1}, strings.Repeat("a", 201)...)...)},
			{"47 is no kind", raw(47)},
			{"only a client takes the answer", raw(network.KindReply, 6, 1, 0)},
			{"the count of messages", func(k *talker) { k.Net.SendRaw(network.KindAck, []byte{100}, true) }},
			{"a call came in a datagram", func(k *talker) {
				k.Net.SendRaw(network.KindCall, nil, false)
				s.Step(1) // or the stream may overtake it
			}},
			{"over 500 messages a second", func(k *talker) {
				for range 5000 {
					k.order.Send(order{})
				}
			}},
			{"over 262144 bytes a second", func(k *talker) {
				for range 30 {
					k.blob.Send(blob{make([]byte, 60_000)})
				}
			}},
		}
		for _, c := range cases {
			bad := joinTalker(s)
			c.wrong(bad)
			bad.line.Send(line{Text: "after"})
			s.Until(c.want, func() bool { return bad.offline() && len(server.Net.Players()) == 1 })
			for _, why := range []network.Reason{server.reason, bad.reason} {
				if why.Cause != network.Violation || !strings.Contains(why.Text, c.want) {
					t.Errorf("the reason is %q, want %q", why, c.want)
				}
			}
			s.Remove(bad.End)
		}
		good.line.Send(line{Text: "fine"})
		s.For(time.Second)
		if len(server.heard) != 1 || server.heard[0].Text != "fine" || int(server.Net.Stats().Dropped) != len(cases) {
			t.Errorf("the server heard %v, and has %+v", server.heard, server.Net.Stats())
		}
	})
}

func TestAPlayerWhoCannotKeepUpIsDropped(t *testing.T) {
	playtest.Run(t, func(t *testing.T, s *playtest.Session) {
		server := serveTalker(s, network.ServerOptions{})
		joinTalker(s)
		for range 2 {
			for range 3 {
				server.blob.Broadcast(blob{make([]byte, 1_000_000)})
			}
			s.For(time.Second)
		}
		server.wantLog(t, "joined 1")
		for range 20 {
			server.blob.Broadcast(blob{make([]byte, 1_000_000)})
		}
		s.Step(2)
		server.wantLog(t, "left 1 lost")
	})
}

func TestAHandlersPanicIsReportedAndOthersStillHear(t *testing.T) {
	playtest.Run(t, func(t *testing.T, s *playtest.Session) {
		server, sum := serveTalker(s, network.ServerOptions{}), 0
		server.MayFail, server.Log = true, quiet
		server.Net.OnJoined(func(network.PlayerID) { panic("in joining") })
		server.order.On(func(_ network.PlayerID, m order) { sum += 100 / m.N })
		server.order.On(func(network.PlayerID, order) { sum++ })
		client := joinTalker(s)
		client.order.Send(order{0})
		client.order.Send(order{5})
		s.Until("both", func() bool { return sum == 22 })
		if err := server.Err(); err == nil || !strings.Contains(err.Error(), "joined panicked: in joining") || client.offline() {
			t.Errorf("the server's error is %v, and the client is %v", err, client.Net.State())
		}
	})
}

func TestAMistakeInSendingIsReportedAndKeepsTheSession(t *testing.T) {
	for want, send := range map[string]func(client *talker){
		"cannot send line: text: the text has more than the 200":    func(k *talker) { k.line.Send(line{Text: strings.Repeat("字", 201)}) },
		"cannot send blob: it has 70004 bytes, and the limit is 65": func(k *talker) { k.blob.Send(blob{make([]byte, 70_000)}) },
		"news goes from the server to clients":                      func(k *talker) { k.news.Send(news{}) },
		"a client reaches only the server":                          func(k *talker) { k.line.SendTo(2, line{}) },
	} {
		playtest.Run(t, func(t *testing.T, s *playtest.Session) {
			server := serveTalker(s, network.ServerOptions{})
			client := joinTalker(s)
			client.MayFail, client.Log = true, quiet
			send(client)
			client.line.Send(line{Text: strings.Repeat("字", 200)})
			s.Until("the next line", func() bool { return len(server.heard) == 1 })
			if err := client.Err(); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("the error is %v, want %q", err, want)
			}
		})
	}
}

func TestDefinePanicsWithTheFix(t *testing.T) {
	type (
		loose   struct{ Scores map[string]int }
		dated   struct{ At time.Time }
		misused struct {
			N int `net:"max=3"`
		}
	)
	playtest.Run(t, func(t *testing.T, s *playtest.Session) {
		n := serveTalker(s, network.ServerOptions{}).Net
		joinTalker(s)
		for want, define := range map[string]func(){
			"line and other both have the number 1": func() { network.Define[order](n, 1, network.ToServer, network.Named("other")) },
			"order is defined already":              func() { network.Define[order](n, 9, network.ToServer) },
			"scores: a map[string]int cannot be":    func() { network.Define[loose](n, 9, network.ToServer) },
			"time.Time has no exported field":       func() { network.Define[dated](n, 9, network.ToServer) },
			`range is min:"0"`:                      func() { network.Define[misused](n, 9, network.ToServer) },
			"declare it before":                     func() { network.Define[order](n, 9, network.ToServer, network.Named("late")) },
			"one of the network's signals":          func() { network.Define[order](n, 9, network.ToServer, network.Named("left")) },
			"pass it to App.Use":                    func() { network.Define[order](&network.Plugin{}, 9, network.ToServer) },
		} {
			func() {
				defer func() {
					if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
						t.Errorf("the panic is %q, want %q", got, want)
					}
				}()
				define()
			}()
		}
	})
}
