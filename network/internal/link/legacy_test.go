package link

import (
	"bytes"
	"crypto/cipher"
	"crypto/des"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/carina-engine/carina/network/nettest"
	"github.com/carina-engine/carina/network/rc6"
)

var secret = []byte("thirty-two bytes for the checks.thirty-two more, for cipher keys")

// The format, rebuilt from the standard library's counter mode.
func TestRecordsFollowTheFormat(t *testing.T) {
	mac := func(key []byte, parts ...[]byte) []byte {
		h := hmac.New(sha256.New, key)
		h.Write(slices.Concat(parts...))
		return h.Sum(nil)
	}
	number := func(n uint64) []byte { return binary.BigEndian.AppendUint64(nil, n) }
	c, body := newChannel(secret), []byte("a body that ends in the middle of a block")
	for _, n := range []uint64{0, 3, 4, 4095, 4096, 1<<32 + 5} {
		for typ, perKey := range map[byte]uint64{frameLogin: 4, frameMessage: 4, frameDatagram: 4096} {
			key := mac(secret[32:], []byte{typ}, number(n/perKey))
			block, _ := des.NewTripleDESCipher(key[:24])
			if typ == frameLogin {
				block, _ = rc6.NewCipher(key)
			}
			hidden := make([]byte, len(body))
			cipher.NewCTR(block, append(make([]byte, block.BlockSize()-8), number(n<<32)...)).XORKeyStream(hidden, body)
			want := slices.Concat(number(n), hidden, mac(secret[:32], []byte{typ}, number(n), hidden)[:16])
			c.next = n
			if got := c.seal(typ, body); !bytes.Equal(got, want) {
				t.Errorf("record %d of type %d is %x, want %x", n, typ, got, want)
			}
		}
	}
	if blocks := max(messagesPerKey*(MaxMessage+bodyOverhead), datagramsPerKey*(MaxDatagram+bodyOverhead)) / des.BlockSize; blocks > 1<<20 {
		t.Errorf("one key may see %d blocks", blocks)
	}
}

func TestChangedAndRepeatedRecordsAreRefused(t *testing.T) {
	out, in := newChannel(secret), newChannel(secret)
	first, second := out.seal(frameLogin, []byte("password")), out.seal(frameMessage, []byte("chat"))
	opens := func(typ byte, record []byte) bool {
		_, err := in.open(typ, bytes.Clone(record))
		return err == nil
	}
	for bit := range 8 * len(first) {
		changed := bytes.Clone(first)
		changed[bit/8] ^= 1 << (bit % 8)
		if opens(frameLogin, changed) || opens(frameLogin, first[:bit/8]) {
			t.Fatalf("bit %d is not guarded", bit)
		}
	}
	got := []bool{opens(frameMessage, first), opens(frameMessage, second), opens(frameLogin, first), opens(frameLogin, first), opens(frameMessage, second)}
	if want := []bool{false, false, true, false, true}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestDatagramsOpenOnceInAnyOrder(t *testing.T) {
	out, in := newChannel(secret), newChannel(secret)
	records := make([][]byte, 6000)
	for i := range records {
		records[i] = out.seal(frameDatagram, []byte{byte(i)})
	}
	random, seen, newest := rand.New(rand.NewPCG(1, 2)), map[int]bool{}, -1
	for step := range records {
		n := max(0, step-random.IntN(1500))
		body, err := in.open(frameDatagram, bytes.Clone(records[n]))
		if fresh := !seen[n] && newest-n < 1024; fresh && (err != nil || body[0] != byte(n)) || !fresh && !errors.Is(err, errReplay) {
			t.Fatalf("datagram %d after %d: %v", n, newest, err)
		}
		seen[n], newest = true, max(newest, n)
	}
}

func TestEachChannelOfEachConnectionHasItsOwnKeys(t *testing.T) {
	run(t, func(r *rig) {
		r.serve(ServerConfig{Legacy: true})
		records := map[string]bool{}
		for range 2 {
			client, server, _ := r.pair(nettest.Faults{})
			for _, c := range []*channel{client.legacy.streamOut, client.legacy.datagramOut, server.legacy.streamOut, server.legacy.datagramOut} {
				records[string(c.seal(frameMessage, make([]byte, 8))[numberSize:][:8])] = true
			}
		}
		if len(records) != 8 {
			r.Errorf("8 channels have %d key streams", len(records))
		}
	})
}

func BenchmarkLegacy(b *testing.B) {
	for name, typ := range map[string]byte{"rc6": frameLogin, "3des": frameDatagram} {
		b.Run(name, func(b *testing.B) {
			c, body := newChannel(secret), make([]byte, MaxDatagram)
			b.SetBytes(MaxDatagram)
			for b.Loop() {
				c.seal(typ, body)
			}
		})
	}
}
