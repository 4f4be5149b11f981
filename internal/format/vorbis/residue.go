package vorbis

// A residue is the fine structure of spectra. They are cut into partitions,
// each of a class, which has a codebook for each of up to eight passes.
type residue struct {
	kind       int
	begin, end int
	size       int // of a partition
	classBook  *codebook
	classWords int // the valid entries of classBook
	books      [][8]*codebook
	passes     int
}

func (s *setup) readResidue(r *bitReader) residue {
	e := residue{kind: r.read(16), begin: r.read(24), end: r.read(24), size: r.read(24) + 1, passes: 1}
	if e.kind > 2 {
		s.fail("it has residue type %d", e.kind)
	}
	e.books = make([][8]*codebook, r.read(6)+1)
	e.classBook = s.book(r.read(8))
	group := e.classBook.dimensions
	if e.classWords = power(len(e.books), group); group < 1 || group > 64 || e.classWords > e.classBook.size {
		s.fail("a residue's codebook of %d entries cannot name %d of %d classes", e.classBook.size, group, len(e.books))
	}
	var cascades [64]int
	for class := range e.books {
		if cascades[class] = r.read(3); r.flag() {
			cascades[class] |= r.read(5) << 3
		}
	}
	for class := range e.books {
		for pass := range 8 {
			if cascades[class]>>pass&1 == 0 {
				continue
			}
			if b := s.vectorBook(r.read(8)); b.table != nil {
				e.books[class][pass], e.passes = b, max(e.passes, pass+1)
			}
		}
	}
	return e
}

// read adds to vectors of one length, and returns an index from which they are
// unchanged. classes has room for a byte for each of their values.
func (e *residue) read(r *bitReader, vectors [][]float32, classes []uint8) (extent int) {
	count := (min(e.end, len(vectors[0])) - e.begin) / e.size
	group, kinds := e.classBook.dimensions, uint32(len(e.books))
	for pass := range e.passes {
		for first := 0; first < count; first += group {
			for v := 0; pass == 0 && v < len(vectors); v++ {
				word := e.classBook.readScalar(r)
				if word < 0 || word >= e.classWords {
					return extent
				}
				for i, digits := first+group-1, uint32(word); i >= first; i, digits = i-1, digits/kinds {
					if i < count {
						classes[i*len(vectors)+v] = uint8(digits % kinds)
					}
				}
			}
			for i := first; i < min(first+group, count); i++ {
				for v, vector := range vectors {
					book := e.books[classes[i*len(vectors)+v]][pass&7]
					if book == nil {
						continue
					}
					at := e.begin + i*e.size
					extent = max(extent, at+e.size)
					if e.kind == 0 {
						book.addSpread(r, vector[at:at+e.size])
					} else {
						book.addInOrder(r, vector[at:at+e.size])
					}
					if r.ended() {
						return extent
					}
				}
			}
		}
	}
	return extent
}

// addSpread reads vectors whose values lie evenly spaced over a partition.
func (b *codebook) addSpread(r *bitReader, partition []float32) {
	step := len(partition) / b.dimensions
	for i := range step {
		for j, v := range b.readVector(r) {
			partition[i+j*step] += v
		}
	}
}

// addInOrder reads vectors that lie one after another. Most of a file's bits
// pass through here, and encoders use 2 or 4 dimensions for nearly all.
func (b *codebook) addInOrder(r *bitReader, partition []float32) {
	table, mask, values := b.table, b.mask, b.values
	data, at, end := r.data, r.at, r.end
	i := 0
	switch b.dimensions {
	case 2:
		for ; i < len(partition)-1; i += 2 {
			slot := lookUp(table, mask, bitsAt(data, at))
			if at += uint(slot & 0xFF); at > end {
				break
			}
			v, p := (*[2]float32)(values[slot>>8*2:slot>>8*2+2]), (*[2]float32)(partition[i:i+2])
			p[0] += v[0]
			p[1] += v[1]
		}
	case 4:
		for ; i < len(partition)-3; i += 4 {
			slot := lookUp(table, mask, bitsAt(data, at))
			if at += uint(slot & 0xFF); at > end {
				break
			}
			v, p := (*[4]float32)(values[slot>>8*4:slot>>8*4+4]), (*[4]float32)(partition[i:i+4])
			p[0] += v[0]
			p[1] += v[1]
			p[2] += v[2]
			p[3] += v[3]
		}
	}
	for n := b.dimensions; i < len(partition) && at <= end; i += n {
		slot := lookUp(table, mask, bitsAt(data, at))
		if at += uint(slot & 0xFF); at > end {
			break
		}
		p := partition[i:min(i+n, len(partition))]
		for j, v := range values[int(slot>>8)*n:][:len(p)] {
			p[j] += v
		}
	}
	r.at = min(at, end+1)
}
