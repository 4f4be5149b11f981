package link

import "time"

// Excuse lets the peer send, beyond its limits, what it might have sent in a time for
// which it had no connection.
func (c *Conn) Excuse(absence time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.messages.excuse(absence, time.Now())
	c.bytes.excuse(absence, time.Now())
}
