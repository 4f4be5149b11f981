package link

import (
	"bufio"
	"bytes"
	"testing"
	"unicode/utf8"
)

func FuzzHello(f *testing.F) {
	f.Add(hello{game: "keep", version: "1.2", maxMessage: 1000, data: []byte("token")}.body())
	f.Add(hello{legacy: true, maxMessage: MaxMessage}.body())
	f.Fuzz(func(t *testing.T, body []byte) {
		h, err := parseHello(body)
		if err == nil && (!bytes.Equal(h.body(), body) || h.maxMessage > MaxMessage || len(body) > maxHelloBody) {
			t.Fatalf("took %x as %+v", body, h)
		}
	})
}

func FuzzFrames(f *testing.F) {
	frames := appendFrame(nil, frameMessage, appendMessage(nil, 10008, []byte("data")))
	f.Add(appendFrame(frames, frameClose, closeBody(failure(Full, "满了"))), uint8(100))
	f.Add(appendFrame(nil, frameHello, hello{}.body()), uint8(0))
	f.Add(bytes.Repeat([]byte{0xff}, 12), uint8(1))
	f.Fuzz(func(t *testing.T, stream []byte, limit uint8) {
		for r := bufio.NewReader(bytes.NewReader(stream)); ; {
			typ, body, err := readFrame(r, int(limit))
			if cap(body) > maxHelloBody {
				t.Fatalf("allocated %d bytes", cap(body))
			}
			if err != nil {
				if e := explain(err); e.Cause != Malformed && e.Cause != Oversized {
					t.Fatalf("ended with %#v", e)
				}
				return
			}
			if typ == frameClose {
				if e := parseClose(body); !utf8.ValidString(e.Reason) || bytes.ContainsAny([]byte(e.Error()), "\x00\r\n\x1b") {
					t.Fatalf("the reason is %q", e.Reason)
				}
			} else if m, err := parseMessage(body, int(limit)); err == nil && len(m.Data) > int(limit) {
				t.Fatalf("took %d bytes", len(m.Data))
			}
		}
	})
}

func FuzzLegacy(f *testing.F) {
	f.Add([]byte("body"), []byte{0, 1}, uint64(0), uint8(0))
	f.Add([]byte{}, []byte{}, uint64(4096), uint8(2))
	f.Fuzz(func(t *testing.T, body, noise []byte, n uint64, way uint8) {
		typ := []byte{frameMessage, frameLogin, frameDatagram}[way%3]
		out, in := newChannel(secret), newChannel(secret)
		out.next, in.next = n>>1, n>>1
		record := out.seal(typ, body)
		changed := bytes.Clone(record)
		for i, b := range noise {
			changed[i%len(changed)] ^= b
		}
		for _, forged := range [][]byte{noise, changed} {
			if !bytes.Equal(forged, record) {
				if _, err := in.open(typ, forged); err == nil {
					t.Fatalf("opened %x", forged)
				}
			}
		}
		if got, err := in.open(typ, bytes.Clone(record)); err != nil || !bytes.Equal(got, body) {
			t.Fatalf("%x came back as %x: %v", body, got, err)
		}
		if _, err := in.open(typ, record); err == nil {
			t.Fatal("opened twice")
		}
	})
}
