package asset

// Follow is [Server.Read] for a file of which nothing is cached here. The next
// change to it, or its coming into being, raises the generation once.
func (s *Server) Follow(id ID) ([]byte, error) {
	data, from, err := s.read(id)
	if f, unknown := s.identify(id); unknown == nil {
		// It waits among the failed loads, which are watched in just that way.
		s.mu.Lock()
		defer s.mu.Unlock()
		s.failed[cacheKey{file: f}] = &entry{id: id, sources: []source{from}}
		s.watcher.nudge()
	}
	return data, err
}

// Watching reports whether [Server.Watch] is on.
func (s *Server) Watching() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.watcher != nil
}
