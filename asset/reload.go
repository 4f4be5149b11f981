package asset

import (
	"errors"
	"reflect"
	"slices"
)

// reload is a new value that waits for Update.
type reload struct {
	key   cacheKey
	entry *entry
	value any
}

// Generation grows whenever a cached asset was reloaded or unloaded, an assign
// changed, or a file that had failed to load did. Whoever keeps assets then loads
// them again; an unchanged one comes back as it was. Only Update changes it.
func (s *Server) Generation() uint64 { return s.generation.Load() }

// Refresh makes anew the assets whose files have changed, ready for Update, and
// returns how many. One that fails stays as it was, with a warning.
func (s *Server) Refresh() (reloaded int) {
	s.refreshing.Lock()
	defer s.refreshing.Unlock()
	for key, h := range s.entries(true) {
		if !slices.ContainsFunc(h.sources, s.stale) {
			continue
		}
		if !h.settled {
			s.mu.Lock()
			delete(s.failed, key)
			s.unapplied.Store(true)
			s.mu.Unlock()
		} else if s.remake(key, h) {
			reloaded++
		}
	}
	return reloaded
}

func (s *Server) stale(was source) bool {
	h, now, _ := s.inspect(was.id) // a fault shows as a missing file
	h.close()
	return !unchanged(was.info, now.info)
}

func (s *Server) remake(key cacheKey, h held) bool {
	value, sources, err := s.attempt(h.entry, true)
	if err == nil {
		err = s.lost(h.sources, sources)
	}
	s.mu.Lock()
	current := s.cache[key] == h.entry
	if h.entry.sources = sources; current && err == nil {
		s.reloads = append(s.reloads, reload{key, h.entry, value})
		s.unapplied.Store(true)
	}
	s.watcher.nudge()
	s.mu.Unlock()
	if current && err != nil {
		s.warnf("%v; keeping what was loaded before", err)
	}
	return current && err == nil
}

// lost returns the error of a file that is still needed but has gone, as one
// does for a moment while an editor saves it. Its decoder may have made do.
func (s *Server) lost(before, after []source) error {
	there := make(map[ID]bool, len(before))
	for _, was := range before {
		there[was.id] = was.info != nil
	}
	for _, now := range after {
		if now.info == nil && there[now.id] {
			return s.about(now.id, errors.New("has gone"))
		}
	}
	return nil
}

// Update puts reloaded assets in the place of the old ones, releases those and
// the unloaded ones, and raises the generation. It returns the files that were
// reloaded. Call it between frames.
func (s *Server) Update() (reloaded []ID) {
	if !s.unapplied.Load() {
		return nil
	}
	s.mu.Lock()
	s.unapplied.Store(false)
	for _, r := range s.reloads {
		if s.cache[r.key] == r.entry {
			s.dropped = append(s.dropped, &entry{typ: r.entry.typ, value: r.entry.value})
			r.entry.value, reloaded = r.value, append(reloaded, r.entry.id)
		}
	}
	var releases []func()
	for _, e := range s.dropped {
		if release := s.releases[e.typ]; release != nil {
			releases = append(releases, func() { release(e.value) })
		}
	}
	s.reloads, s.dropped = nil, nil
	s.generation.Add(1)
	s.mu.Unlock()
	for _, release := range releases {
		release()
	}
	slices.Sort(reloaded)
	return slices.Compact(reloaded)
}

// OnRelease sets the function that [Server.Update] calls with each T that has
// been replaced or unloaded, to free what the collector cannot, such as its copy
// on the GPU.
func OnRelease[T any](s *Server, release func(T)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.releases[reflect.TypeFor[T]()] = func(value any) {
		if value, ok := value.(T); ok {
			release(value)
		}
	}
}

// drop needs the lock.
func (s *Server) drop(key cacheKey, e *entry) {
	delete(s.cache, key)
	s.dropped = append(s.dropped, e)
	s.unapplied.Store(true)
}

// AddHolder adds a function that names, to each Unload, files that are in use.
func (s *Server) AddHolder(hold func(keep func(ID))) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.holders = append(s.holders, hold)
}

// Unload takes from the cache every asset that no holder names and no
// unfinished Preload wants, and returns how many. Update then releases them.
func (s *Server) Unload() (unloaded int) {
	s.mu.Lock()
	holders := s.holders
	s.mu.Unlock()
	names, files := map[ID]bool{"": true}, map[file]bool{}
	keep := func(id ID) {
		if !names[id] {
			names[id] = true
			if f, err := s.identify(id); err == nil {
				files[f] = true
			}
		}
	}
	for _, hold := range holders {
		hold(keep)
	}
	for _, l := range s.underWay() {
		for _, id := range l.ids {
			keep(id)
		}
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	for key, e := range s.cache {
		if e.settled && !files[key.file] {
			s.drop(key, e)
			unloaded++
		}
	}
	for key := range s.failed {
		if !files[key.file] && key.typ != nil {
			delete(s.failed, key)
		}
	}
	for id, f := range s.known {
		if !files[f] {
			delete(s.known, id)
		}
	}
	return unloaded
}
