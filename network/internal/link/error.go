package link

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/quic-go/quic-go"
)

// A Cause is the kind of reason for which a connection ended or never began.
// Its values are on the wire.
type Cause uint8

// The causes. After Lost, TimedOut and Full, trying again may help.
const (
	Closed    Cause = iota // by Close, on either side
	Lost                   // the socket failed, or the peer restarted
	TimedOut               // the peer was silent
	Full                   // too many connections or handshakes
	Mismatch               // another protocol, game or version
	Untrusted              // the server's certificate was not accepted
	Malformed              // bytes that break the protocol
	Oversized              // past Limits.MessageSize
	Flooding               // past Limits.MessageRate or ByteRate
	Slow                   // past Limits.Queue
)

var causeNames = [...]string{"closed", "lost", "timeout", "full", "version", "certificate", "malformed", "oversized", "flooding", "slow"}

// String returns one lower-case word, fit for a metric's label.
func (c Cause) String() string { return causeNames[causeOf(uint64(c))] }

// causeOf reads a cause from the wire, where a newer peer may have more.
func causeOf(code uint64) Cause {
	if code >= uint64(len(causeNames)) {
		return Closed
	}
	return Cause(code)
}

// An Error says why a connection ended or never began.
type Error struct {
	Cause Cause
	// Reason is one line of valid UTF-8, for people.
	Reason string
	// Remote is set if the peer gave the cause and the reason.
	Remote bool
}

func (e *Error) Error() string {
	if e.Reason == "" {
		return "the connection ended: " + e.Cause.String()
	}
	return e.Reason
}

// ErrTooLarge is wrapped by the error for a message that the peer would not
// take. The message is not sent, and the connection goes on.
var ErrTooLarge = errors.New("the message is too large")

func failure(cause Cause, format string, args ...any) *Error {
	return &Error{Cause: cause, Reason: fmt.Sprintf(format, args...)}
}

const maxReason = 512

// oneLine makes a peer's text safe to show and to log, and short.
func oneLine(s string) string {
	s = strings.ToValidUTF8(s[:min(len(s), maxReason)], "")
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
			return ' '
		}
		return r
	}, s)
}

// explain turns any error of a connection into an Error.
func explain(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	if e, ok := errors.AsType[*quic.ApplicationError](err); ok {
		return &Error{Cause: causeOf(uint64(e.ErrorCode)), Reason: oneLine(e.ErrorMessage), Remote: e.Remote}
	}
	if e, ok := errors.AsType[*quic.TransportError](err); ok {
		// QUIC carries a TLS alert as 0x100 plus its number.
		const badCertificate, noProtocol = 0x100 + 42, 0x100 + 120
		switch e.ErrorCode {
		case quic.ConnectionRefused:
			return &Error{Cause: Full, Reason: "the server takes no more connections now", Remote: e.Remote}
		case badCertificate:
			return &Error{Cause: Untrusted, Reason: "the client does not trust the server's certificate", Remote: e.Remote}
		case noProtocol:
			return &Error{Cause: Mismatch, Reason: "the other side is not a Carina game", Remote: e.Remote}
		}
	}
	if _, ok := errors.AsType[*quic.StatelessResetError](err); ok {
		return failure(Lost, "the server no longer knows this connection; it may have restarted")
	}
	if _, ok := errors.AsType[*quic.StreamError](err); ok || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return failure(Malformed, "the stream of messages was cut short")
	}
	if errors.Is(err, context.Canceled) {
		return failure(Closed, "connecting was cancelled")
	}
	var timeout interface{ Timeout() bool }
	if errors.As(err, &timeout) && timeout.Timeout() {
		return failure(TimedOut, "the other side did not answer in time")
	}
	return failure(Lost, "the connection failed: %s", oneLine(err.Error()))
}
