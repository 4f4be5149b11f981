package core

// A chunk is a piece of a marshalled world, which all the steps that have those bytes share.
type chunk struct {
	data  string
	users int
}

// chunks stores long byte strings that are much alike. It cuts them where their content
// says, so that an insertion changes only the pieces around it.
type chunks struct {
	byData map[string]*chunk
	size   int // in bytes, with the lists that were handed out
}

const (
	shortestChunk, longestChunk = 2 << 10, 32 << 10
	cutBits                     = 12 // so a cut comes about 4 KiB after it may
	chunkOverhead, pointerSize  = 64, 8
)

// nextCut returns the length of data's first piece. A byte has left the sum 64 bytes later.
func nextCut(data []byte) int {
	data = data[:min(len(data), longestChunk)]
	var sum uint64
	for i := shortestChunk - 64; i < len(data); i++ {
		sum = sum<<1 + (uint64(data[i])+1)*0x9e3779b97f4a7c15
		if (sum*0xd6e8feb86659fd93)>>(64-cutBits) == 0 && i >= shortestChunk {
			return i + 1
		}
	}
	return len(data)
}

func (s *chunks) add(data []byte) (list []*chunk) {
	if s.byData == nil {
		s.byData = map[string]*chunk{}
	}
	for len(data) > 0 {
		n := nextCut(data)
		piece := s.byData[string(data[:n])]
		if piece == nil {
			piece = &chunk{data: string(data[:n])}
			s.byData[piece.data] = piece
			s.size += n + chunkOverhead
		}
		piece.users++
		list, data = append(list, piece), data[n:]
	}
	s.size += pointerSize * cap(list)
	return list
}

func (s *chunks) release(list []*chunk) {
	s.size -= pointerSize * cap(list)
	for _, piece := range list {
		if piece.users--; piece.users == 0 {
			delete(s.byData, piece.data)
			s.size -= len(piece.data) + chunkOverhead
		}
	}
}

func join(list []*chunk) []byte {
	size := 0
	for _, piece := range list {
		size += len(piece.data)
	}
	data := make([]byte, 0, size)
	for _, piece := range list {
		data = append(data, piece.data...)
	}
	return data
}
