package network

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/carina-engine/carina/network/internal/link"
	"github.com/carina-engine/carina/network/internal/wire"
)

// mostTicket bounds the bytes of a ticket.
const mostTicket = 2048

type (
	token  [16]byte // names a session, and is known only to its ends
	digest [16]byte // of the terms
)

// hello is what a client opens with. Its token is zero for a new session.
type hello struct {
	digest   digest
	token    token
	received uint64
	ticket   string
}

func (h hello) bytes() []byte {
	return wire.AppendString(binary.AppendUvarint(slices.Concat(h.digest[:], h.token[:]), h.received), h.ticket)
}

func parseHello(data []byte) (h hello, err error) {
	r := wire.Reader{Data: data}
	copy(h.digest[:], r.Take(len(h.digest)))
	copy(h.token[:], r.Take(len(h.token)))
	if h.received, h.ticket = r.Uint(), r.Text(); r.End() != nil || len(h.ticket) > mostTicket {
		return h, errors.New("the hello is malformed")
	}
	return h, nil
}

// welcome is the server's answer. With no player, the server's terms follow, and then
// the end.
type welcome struct {
	player   PlayerID
	token    token
	received uint64
	grace    time.Duration
}

func (w welcome) bytes() []byte {
	data := append(binary.AppendUvarint(nil, uint64(w.player)), w.token[:]...)
	return binary.AppendUvarint(binary.AppendUvarint(data, w.received), uint64(w.grace.Milliseconds()))
}

func parseWelcome(data []byte) (w welcome, err error) {
	r := wire.Reader{Data: data}
	player := r.Uint()
	copy(w.token[:], r.Take(len(w.token)))
	w.player, w.received, w.grace = PlayerID(player), r.Uint(), time.Duration(min(r.Uint(), math.MaxUint32))*time.Millisecond
	if r.End() != nil || player > math.MaxUint32 {
		return w, errors.New("the welcome is malformed")
	}
	return w, nil
}

// terms are the shapes, by name, of what both ends must have alike.
type terms map[string]string

// presentTerms returns a copy.
func (p *Plugin) presentTerms() terms {
	t := maps.Clone(p.terms)
	t["tick rate"] = strconv.Itoa(p.app.Systems.TickRate())
	return t
}

func (t terms) bytes() (data []byte) {
	for _, name := range slices.Sorted(maps.Keys(t)) {
		data = wire.AppendString(wire.AppendString(data, name), t[name])
	}
	return data
}

func (t terms) digest() digest {
	sum := sha256.Sum256(t.bytes())
	return digest(sum[:len(digest{})])
}

// against names what differs between a client's terms and those in a server's bytes.
func (t terms) against(data []byte) string {
	theirs := terms{}
	r := wire.Reader{Data: data}
	for len(r.Data) > 0 {
		name := r.Text()
		theirs[name] = r.Text()
	}
	all := maps.Clone(theirs)
	maps.Copy(all, t)
	var differences []string
	for _, name := range slices.Sorted(maps.Keys(all)) {
		here, isHere := t[name]
		switch there, isThere := theirs[name]; {
		case !isThere:
			differences = append(differences, "the server has no "+name)
		case !isHere:
			differences = append(differences, "the client has no "+name)
		case here != there:
			differences = append(differences, fmt.Sprintf("the %s is %.400q on the server, and %.400q on the client", name, there, here))
		}
	}
	const most = 3
	if r.Err != nil || len(differences) == 0 {
		return differentTerms
	} else if n := len(differences); n > most {
		differences = append(differences[:most], fmt.Sprintf("and %d more", n-most))
	}
	return strings.Map(printable, fmt.Sprintf("%.3000s", strings.Join(differences, "; ")))
}

func printable(r rune) rune {
	if strconv.IsGraphic(r) {
		return r
	}
	return ' '
}

const differentTerms = "the client's definitions differ from the server's"

// closeFor ends a connection, and tells the other end why.
func closeFor(c *link.Conn, why Reason) {
	if why.Cause == Violation {
		c.Drop(link.Malformed, why.Text)
	} else {
		c.Close(why.String())
	}
}

// reasonOf explains the end of a connection, and says whether another may go on with
// its session.
func reasonOf(err error) (why Reason, passing bool) {
	e, ok := errors.AsType[*link.Error](err)
	if !ok {
		return Reason{Unreachable, err.Error()}, true
	}
	switch e.Cause {
	case link.Closed:
		word, text, _ := strings.Cut(e.Reason, ": ")
		if cause := slices.Index(Closed.Names(), word); cause >= 0 {
			return Reason{Cause(cause), text}, false
		}
		return Reason{Closed, e.Reason}, false
	case link.Lost, link.TimedOut, link.Slow:
		return Reason{Lost, e.Reason}, e.Cause != link.Slow
	case link.Full:
		return Reason{Refused, e.Reason}, true
	case link.Mismatch:
		return Reason{Mismatch, e.Reason}, false
	case link.Untrusted:
		return Reason{Untrusted, e.Reason}, false
	default:
		return Reason{Violation, e.Reason}, false
	}
}
