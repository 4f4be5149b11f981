package link

import (
	"crypto/cipher"
	"crypto/des"
	"crypto/hmac"
	"crypto/sha256"
	"crypto/subtle"
	"crypto/tls"
	"encoding/binary"
	"errors"
	"hash"

	"github.com/carina-engine/carina/network/rc6"
)

// The legacy layer seals a body as a record: its number (8 bytes, big-endian),
// the body in counter mode, and the first 16 bytes of an HMAC-SHA256 over the
// frame's type and those two.
//
// A key of a cipher with 64-bit blocks should see at most 2^20 of them (NIST SP
// 800-67), so keys change with the record's number: 4 messages of 1 MiB, or
// 4,096 datagrams, are little over half of that.
const (
	numberSize   = 8
	tagSize      = 16
	sealOverhead = numberSize + tagSize

	messagesPerKey  = 4
	datagramsPerKey = 4096

	replayWindow = 1024 // how far behind the newest a datagram may be
)

// errReplay is for a datagram seen before, or too old to tell.
var errReplay = errors.New("the datagram is a replay")

// A channel seals or opens the stream's records, or the datagrams, of one
// direction. A nil channel passes bodies through. One goroutine at a time may
// use it.
type channel struct {
	mac, derive hash.Hash
	sum         [sha256.Size]byte

	block     cipher.Block // the key last used, which is that of
	blockType byte         // this type of frame in
	epoch     uint64       // this run of records

	next uint64   // one past the highest number so far
	seen []uint64 // for datagrams: one past the last number in each slot
}

// channels are the four of a connection, all nil without the legacy layer.
type channels struct{ streamOut, streamIn, datagramOut, datagramIn *channel }

const secretSize = 64

func exportChannels(state tls.ConnectionState, server bool) (channels, error) {
	k, err := state.ExportKeyingMaterial("EXPORTER-carina-legacy", nil, 4*secretSize)
	if err != nil {
		return channels{}, err
	}
	out, in := k[:2*secretSize], k[2*secretSize:]
	if server {
		out, in = in, out
	}
	return channels{
		streamOut: newChannel(out[:secretSize]), datagramOut: newChannel(out[secretSize:]),
		streamIn: newChannel(in[:secretSize]), datagramIn: newChannel(in[secretSize:]),
	}, nil
}

func newChannel(secret []byte) *channel {
	return &channel{mac: hmac.New(sha256.New, secret[:32]), derive: hmac.New(sha256.New, secret[32:])}
}

// seal returns the next record. It may return body itself.
func (c *channel) seal(typ byte, body []byte) []byte {
	if c == nil {
		return body
	}
	record := binary.BigEndian.AppendUint64(make([]byte, 0, len(body)+sealOverhead), c.next)
	record = append(record, body...)
	c.crypt(typ, c.next, record[numberSize:])
	c.next++
	return append(record, c.tag(typ, record)...)
}

// open checks a record, and decrypts it in place. A record that it refuses
// changes nothing.
func (c *channel) open(typ byte, record []byte) ([]byte, error) {
	if c == nil {
		return record, nil
	}
	end := len(record) - tagSize
	if end < numberSize || !hmac.Equal(record[end:], c.tag(typ, record[:end])) {
		return nil, failure(Malformed, "a message failed the legacy layer's check")
	}
	n := binary.BigEndian.Uint64(record)
	switch {
	case typ != frameDatagram && n != c.next:
		return nil, failure(Malformed, "message %d of the legacy layer came in place of %d", n, c.next)
	case typ == frameDatagram && !c.fresh(n):
		return nil, errReplay
	}
	c.next = max(c.next, n+1)
	body := record[numberSize:end]
	c.crypt(typ, n, body)
	return body, nil
}

// fresh reports whether datagram n is new, and notes it.
func (c *channel) fresh(n uint64) bool {
	if c.seen == nil {
		c.seen = make([]uint64, replayWindow)
	}
	slot := &c.seen[n%replayWindow]
	if n+1 <= *slot || n < c.next && c.next-n > replayWindow {
		return false
	}
	*slot = n + 1
	return true
}

func (c *channel) tag(typ byte, signed []byte) []byte {
	c.mac.Reset()
	c.sum[0] = typ
	c.mac.Write(c.sum[:1])
	c.mac.Write(signed)
	return c.mac.Sum(c.sum[:0])[:tagSize]
}

// crypt adds record n's key stream to data. A counter block ends in the low 32
// bits of n and 32 bits that count blocks. cipher.NewCTR would work out 512
// bytes ahead, which for a small message is most of the cost.
func (c *channel) crypt(typ byte, n uint64, data []byte) {
	block := c.key(typ, n)
	size := block.BlockSize()
	counter, pad := c.sum[:size], c.sum[size:2*size]
	clear(counter)
	for i := n << 32; len(data) > 0; i++ {
		binary.BigEndian.PutUint64(counter[size-8:], i)
		block.Encrypt(pad, counter)
		data = data[subtle.XORBytes(data, data, pad):]
	}
}

func (c *channel) key(typ byte, n uint64) cipher.Block {
	epoch := n / messagesPerKey
	if typ == frameDatagram {
		epoch = n / datagramsPerKey
	}
	if c.block == nil || c.blockType != typ || c.epoch != epoch {
		c.derive.Reset()
		c.derive.Write(binary.BigEndian.AppendUint64([]byte{typ}, epoch))
		key := c.derive.Sum(nil)
		// Each cipher refuses only a key of the wrong size.
		if typ == frameLogin {
			c.block, _ = rc6.NewCipher(key)
		} else {
			c.block, _ = des.NewTripleDESCipher(key[:24])
		}
		c.blockType, c.epoch = typ, epoch
	}
	return c.block
}
