package network

// SendRaw lets a test's client send what no game can.
func (p *Plugin) SendRaw(k byte, data []byte, reliable bool) { p.send(p.peers[0], k, data, reliable) }

// The kinds that tests send.
const KindMessage, KindCall, KindReply, KindAck = kindMessage, kindCall, kindReply, kindAck
