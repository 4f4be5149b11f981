package replica

import (
	"cmp"
	"encoding/binary"
	"slices"
)

const (
	// maxDatagrams is about the most datagrams in a frame; one acknowledgement covers 64.
	maxDatagrams = 24
	// maxStreamed is the most reliable packets that are on their way at a time.
	maxStreamed = 64
	// maxOverhead is the most bytes in a packet's header and one record's.
	maxOverhead = 48
	// usualOverhead is what the budget expects a record's header to take.
	usualOverhead = 2
)

func (s *slot) size() int {
	if s.leaving {
		return 0
	}
	return len(*s.delta)
}

func (s *slot) code(frame uint64) uint64 {
	switch {
	case s.leaving:
		return codeGone
	case s.base == nil:
		return codeWhole
	}
	return codeWhole + frame - s.baseFrame
}

// pack writes the frame's packets. There is always a datagram, which keeps the
// client's clock and its acknowledgements going.
func (v *View) pack() {
	frame, expired := v.server.frame, 0
	for expired < len(v.flights) && v.flights[expired].frame+Window <= frame {
		expired++
	}
	v.forget(expired)
	budget := min(v.Budget, maxDatagrams*v.MaxDatagram)
	v.credit, v.streamCredit = min(max(v.credit, -v.MaxDatagram-budget), 0)+budget, min(v.streamCredit, 0)+v.Budget
	v.out, v.Datagrams, v.Reliable, v.Deferred = v.out[:0], v.Datagrams[:0], v.Reliable[:0], 0
	v.rank()

	start, f := v.begin()
	lastID, lastCode := uint64(0), uint64(codeWhole)
	for _, s := range v.due {
		if !s.chosen {
			continue
		}
		before, code := len(v.out), s.code(frame)
		if v.out = s.appendRecord(v.out, lastID, code, lastCode); len(v.out)-start > v.MaxDatagram {
			v.out = v.out[:before]
			v.end(start)
			start, f = v.begin()
			v.out = s.appendRecord(v.out, 0, code, codeWhole)
		}
		r := record{slot: s}
		if !s.leaving {
			r.revision, s.sent = s.entity.now, true
		}
		f.records, s.priority, lastID, lastCode = append(f.records, r), 0, s.id, code
	}
	v.end(start)
}

// rank marks the due slots that the budget has room for, and streams the large ones.
func (v *View) rank() {
	total, small := 0, true
	for _, s := range v.due {
		s.chosen = s.size()+maxOverhead <= v.MaxDatagram
		total, small = total+s.size()+usualOverhead, small && s.chosen
	}
	if small && total <= v.credit {
		return
	}
	for _, s := range v.due {
		s.priority += v.weight(s)
	}
	v.ranked = append(v.ranked[:0], v.due...)
	slices.SortFunc(v.ranked, func(a, b *slot) int { return cmp.Or(cmp.Compare(b.priority, a.priority), cmp.Compare(a.id, b.id)) })
	left := v.credit
	for _, s := range v.ranked {
		switch {
		case s.chosen && left > 0:
			left -= s.size() + usualOverhead
		case !s.chosen && v.streamCredit > 0 && len(v.streamed) < maxStreamed:
			v.stream(s)
		default:
			s.chosen = false
			v.Deferred++
		}
	}
}

func (v *View) stream(s *slot) {
	start, frame := len(v.out), v.server.frame
	v.appendHeader(0)
	v.out = s.appendRecord(v.out, 0, s.code(frame), codeWhole)
	v.Reliable, v.streamCredit = append(v.Reliable, v.out[start:]), v.streamCredit-(len(v.out)-start)
	s.streamed, s.since, s.sent, s.priority = s.entity.now, frame, true, 0
	v.streamed = append(v.streamed, s)
}

func (v *View) appendHeader(sequence uint64) {
	v.out = binary.AppendUvarint(binary.AppendUvarint(v.out, v.server.frame), sequence)
}

// begin starts a datagram.
func (v *View) begin() (start int, _ *flight) {
	v.sequence++
	f := flight{sequence: v.sequence, frame: v.server.frame}
	if last := len(v.spareRecords) - 1; last >= 0 {
		f.records, v.spareRecords = v.spareRecords[last], v.spareRecords[:last]
	}
	start, v.flights = len(v.out), append(v.flights, f)
	v.appendHeader(v.sequence)
	return start, &v.flights[len(v.flights)-1]
}

func (v *View) end(start int) {
	v.Datagrams, v.credit = append(v.Datagrams, v.out[start:]), v.credit-(len(v.out)-start)
}

func (s *slot) appendRecord(out []byte, lastID, code, lastCode uint64) []byte {
	if code == lastCode {
		out = binary.AppendUvarint(out, (s.id-lastID)<<1)
	} else {
		out = binary.AppendUvarint(binary.AppendUvarint(out, (s.id-lastID)<<1|1), code)
	}
	if s.leaving {
		return out
	}
	return append(out, *s.delta...)
}
