package replica

import (
	"math/bits"
	"slices"
)

// A delta is bits, padded to whole bytes. It can be skipped without its base.
//
//	delta = flag [count partGap*] (1 partGap field*)* 0   the list of parts if that changed
//	field = 0 | 1 [width (0 | 1 difference)*] (0 | 1 length bytes)*
//	width = 4 bits, and 6 more after 15

const wideField = 15

// appendDelta appends what turns base into state, for the owner or for another.
func (s *Schema) appendDelta(out []byte, base, state *State, owner bool) []byte {
	w := writer{out: out}
	if w.flag(!slices.Equal(base.Parts, state.Parts)) {
		s.writeParts(&w, state.Parts, owner)
	}
	old, at, next := s.In(base), cursor{}, 0
	for _, part := range state.Parts {
		p, words, blobs := &s.parts[part], state.Words[at.word:], state.Blobs[at.blob:]
		at.skip(s.sizes[part])
		oldWords, oldBlobs, _ := old.Find(part)
		if slices.Equal(words[:len(oldWords)], oldWords) && slices.Equal(blobs[:len(oldBlobs)], oldBlobs) ||
			!owner && (p.Private || !p.differs(words, oldWords, blobs, oldBlobs)) {
			continue
		}
		w.flag(true)
		w.count(int(part) - next)
		next = int(part) + 1
		for _, f := range p.Fields {
			if f.Private && !owner {
				w.flag(false)
			} else {
				writeField(&w, words[:f.Words], oldWords[:f.Words], blobs[:f.Blobs], oldBlobs[:f.Blobs])
			}
			words, oldWords, blobs, oldBlobs = words[f.Words:], oldWords[f.Words:], blobs[f.Blobs:], oldBlobs[f.Blobs:]
		}
	}
	w.flag(false)
	return w.finish()
}

func (s *Schema) writeParts(w *writer, parts []uint16, owner bool) {
	shown, next := 0, 0
	for _, part := range parts {
		if owner || !s.parts[part].Private {
			shown++
		}
	}
	w.count(shown)
	for _, part := range parts {
		if owner || !s.parts[part].Private {
			w.count(int(part) - next)
			next = int(part) + 1
		}
	}
}

func writeField(w *writer, words, oldWords []int64, blobs, oldBlobs []string) {
	var all uint64
	for i, word := range words {
		all |= zigzag(word - oldWords[i])
	}
	if !w.flag(all != 0 || !slices.Equal(blobs, oldBlobs)) {
		return
	}
	if len(words) > 0 {
		width := uint(bits.Len64(all))
		if w.write(uint64(min(width, wideField)), 4); width >= wideField {
			w.write(uint64(width-wideField), 6)
		}
		for i, word := range words {
			if w.flag(word != oldWords[i]) {
				w.write(zigzag(word-oldWords[i]), width)
			}
		}
	}
	for i, blob := range blobs {
		if w.flag(blob != oldBlobs[i]) {
			w.count(len(blob))
			for j := range len(blob) {
				w.write(uint64(blob[j]), 8)
			}
		}
	}
}

// readDelta makes state what a delta turns base into. With a nil base it only
// skips the delta, and leaves nothing of use in state.
func (s *Schema) readDelta(r *reader, base, state *State) {
	skipping := base == nil
	if skipping {
		base = &State{}
	}
	if r.flag() {
		s.readParts(r, base, state)
	} else {
		state.Copy(base)
	}
	values := s.In(state)
	for next := 0; r.flag(); {
		part := next + r.count()
		if next = part + 1; part >= len(s.parts) {
			r.fail()
			return
		}
		if skipping {
			state.Reset()
			appendPart(state, uint16(part), &Finder{schema: s, state: base})
			values = s.In(state)
		}
		words, blobs, found := values.Find(uint16(part))
		if !found {
			r.fail()
			return
		}
		for _, f := range s.parts[part].Fields {
			if r.flag() {
				readField(r, words[:f.Words], blobs[:f.Blobs])
			}
			words, blobs = words[f.Words:], blobs[f.Blobs:]
		}
	}
	r.align()
}

func (s *Schema) readParts(r *reader, base, state *State) {
	state.Reset()
	old, next := s.In(base), 0
	for range r.count() {
		part := next + r.count()
		if next = part + 1; part >= len(s.parts) {
			r.fail()
			return
		}
		appendPart(state, uint16(part), &old)
	}
}

func appendPart(state *State, part uint16, from *Finder) {
	words, blobs, _ := from.Find(part)
	state.Parts, state.Words, state.Blobs = append(state.Parts, part), append(state.Words, words...), append(state.Blobs, blobs...)
}

func readField(r *reader, words []int64, blobs []string) {
	if len(words) > 0 {
		width := uint(r.read(4))
		if width == wideField {
			width += uint(r.read(6))
		}
		if width > 64 {
			r.fail()
		}
		for i := range words {
			if r.flag() {
				words[i] += unzigzag(r.read(width))
			}
		}
	}
	for i := range blobs {
		if !r.flag() {
			continue
		}
		n := r.count()
		if n > MaxState || 8*uint(n) > r.left() {
			r.fail()
			return
		}
		blob := make([]byte, n)
		for j := range blob {
			blob[j] = byte(r.read(8))
		}
		blobs[i] = string(blob)
	}
}
