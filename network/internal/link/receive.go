package link

import (
	"context"
	"errors"
	"time"
)

// While the inbox is full the stream is not read, which holds the peer back, and
// datagrams are dropped.
const (
	inboxMessages = 1024
	inboxBytes    = 1 << 20
)

// Receive waits for the next message. After the last it returns an [*Error]; if
// ctx ends first, ctx's error.
func (c *Conn) Receive(ctx context.Context) (Message, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.inbox) == 0 {
		defer context.AfterFunc(ctx, func() {
			c.mu.Lock()
			defer c.mu.Unlock()
			c.changed.Broadcast()
		})()
	}
	for len(c.inbox) == 0 {
		if c.err != nil {
			return Message{}, c.err
		}
		if err := ctx.Err(); err != nil {
			return Message{}, err
		}
		c.changed.Wait()
	}
	m := c.inbox[0]
	c.inbox[0] = Message{}
	c.inbox = c.inbox[1:]
	c.inboxBytes -= len(m.Data)
	c.changed.Broadcast()
	return m, nil
}

// readStream goes on after Close, so that two sides closing at once hear each
// other.
func (c *Conn) readStream() error {
	for {
		typ, body, err := readFrame(c.reader, c.limits.MessageSize)
		if err != nil {
			return err
		}
		if typ == frameClose {
			return parseClose(body)
		}
		if err := c.take(c.legacy.streamIn, typ, body, c.limits.MessageSize); err != nil {
			return err
		}
	}
}

func (c *Conn) readDatagrams() error {
	for {
		body, err := c.quic.ReceiveDatagram(context.Background())
		if err != nil {
			return err
		}
		if err := c.take(c.legacy.datagramIn, frameDatagram, body, min(MaxDatagram, c.limits.MessageSize)); err != nil {
			return err
		}
	}
}

// take charges the peer for a body, and puts its message in the inbox.
func (c *Conn) take(legacy *channel, typ byte, body []byte, maxData int) error {
	body, err := legacy.open(typ, body)
	replay := errors.Is(err, errReplay)
	var m Message
	if err == nil {
		m, err = parseMessage(body, maxData)
	}
	if err != nil && !replay {
		return err
	}
	m.Reliable = typ != frameDatagram

	c.mu.Lock()
	defer c.mu.Unlock()
	now := time.Now()
	if !c.messages.take(1, now) {
		return failure(Flooding, "over %d messages a second were sent", c.limits.MessageRate)
	}
	if !c.bytes.take(len(m.Data), now) {
		return failure(Flooding, "over %d bytes a second were sent", c.limits.ByteRate)
	}
	if replay || c.full() && !m.Reliable {
		return nil
	}
	if c.full() {
		for c.full() && c.err == nil {
			c.changed.Wait()
		}
		c.messages.excuse(time.Since(now), time.Now())
		c.bytes.excuse(time.Since(now), time.Now())
	}
	if c.err == nil {
		c.inbox = append(c.inbox, m)
		c.inboxBytes += len(m.Data)
		c.changed.Broadcast()
	}
	return nil
}

func (c *Conn) full() bool { return len(c.inbox) >= inboxMessages || c.inboxBytes >= inboxBytes }
