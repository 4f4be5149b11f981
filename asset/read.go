package asset

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
)

// Read returns a file's bytes. An error starts with the file's name, and is
// [fs.ErrNotExist] for a missing file.
func (s *Server) Read(id ID) ([]byte, error) {
	data, _, err := s.read(id)
	return data, err
}

// read also says what state the file was in beforehand.
func (s *Server) read(id ID) ([]byte, source, error) {
	h, from, err := s.inspect(id)
	defer h.close()
	if err != nil {
		return nil, from, err
	}
	data, err := h.read()
	if err != nil {
		return nil, from, s.about(id, err)
	}
	return data, from, nil
}

func (s *Server) inspect(id ID) (handle, source, error) {
	l, err := s.locate(id)
	if err != nil {
		return handle{}, source{id: id}, err
	}
	from := source{id: id, named: l.file(), found: l.file(), top: l.base}
	h, err := s.find(id, l, false)
	if err != nil {
		return h, from, s.about(id, err)
	}
	if from.found, from.info = h.file, h.info; h.pack != nil {
		from.info = h.pack.info
	}
	return h, from, nil
}

func (s *Server) about(id ID, err error) error { return fmt.Errorf("%s: %w", s.Describe(id), err) }

func checkSize(size int64) error {
	if size < 0 || size > MaxFileSize {
		return fmt.Errorf("has %d bytes, over the limit of 1 GiB for a file", uint64(size))
	}
	return nil
}

func (h *handle) readable() error {
	if !h.info.Mode().IsRegular() { // opening a pipe would block
		return errors.New("is a folder or a device, not a file")
	}
	if h.pack != nil {
		if err := h.pack.check(h.info); err != nil {
			return err
		}
	}
	return checkSize(h.info.Size())
}

func (h *handle) read() ([]byte, error) {
	if err := h.readable(); err != nil {
		return nil, err
	}
	f, err := h.files.Open(h.name)
	if err != nil {
		return nil, cause(err)
	}
	defer func() { _ = f.Close() }() // it was only read
	data := make([]byte, h.info.Size())
	if _, err = io.ReadFull(f, data); h.pack == nil {
		return data, cause(err)
	}
	if err == nil { // the checksum is compared at the end, and ReadFull drops what that finds
		_, err = io.Copy(io.Discard, f)
	}
	if err != nil {
		return nil, fmt.Errorf("the pack is damaged (%w)", err)
	}
	return data, nil
}

// Exists returns nil if a name leads to a file or folder, and else the reason.
func (s *Server) Exists(id ID) error {
	h, _, err := s.inspect(id)
	h.close()
	return err
}

// List returns the sorted names in a folder or zip pack. Those of folders end
// in a slash.
func (s *Server) List(folder ID) ([]string, error) {
	l, err := s.locate(folder)
	if err != nil {
		return nil, err
	}
	h, err := s.find(folder, l, true)
	defer h.close()
	if err != nil {
		return nil, s.about(folder, err)
	}
	entries, err := fs.ReadDir(h.files, h.name)
	if err != nil {
		return nil, s.about(folder, cause(err))
	}
	names := make([]string, len(entries))
	for i, entry := range entries {
		if names[i] = entry.Name(); entry.IsDir() {
			names[i] += "/"
		}
	}
	return names, nil
}

// Write replaces a file under "user:" or "temp:", and makes the folders on the
// way. Whatever fails, the file has either its old bytes or all the new ones.
// An asset made from it stays as it is until [Server.Refresh].
func (s *Server) Write(id ID, data []byte) error {
	l, err := s.changeable(id, "written")
	if err != nil {
		return err
	}
	if err = checkSize(int64(len(data))); err == nil {
		err = replace(l.base, l.name, data)
	}
	if link, ok := errors.AsType[*os.LinkError](err); ok {
		err = link.Err
	}
	if err != nil {
		return s.about(id, fmt.Errorf("cannot be written: %w", cause(err)))
	}
	return nil
}

// Remove deletes a file or an empty folder under "user:" or "temp:", if it is
// there. Of a symbolic link, it deletes the link.
func (s *Server) Remove(id ID) error {
	l, err := s.changeable(id, "removed")
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(l.base)
	if err == nil {
		err = root.Remove(l.name)
		_ = root.Close() // it holds nothing unwritten
	}
	if errors.Is(err, fs.ErrNotExist) {
		// Reading forgives a wrong letter case, and would go on finding the file.
		h, missing := s.open(l, false)
		if h.close(); missing != nil {
			return nil
		}
		err = fmt.Errorf("its name is %s", s.spell(h.file))
	}
	if err != nil {
		return s.about(id, fmt.Errorf("cannot be removed: %w", cause(err)))
	}
	return nil
}

// changeable locates a file that a game may write or remove.
func (s *Server) changeable(id ID, verb string) (location, error) {
	l, err := s.locate(id)
	switch {
	case err != nil:
	case !l.writable() || l.files != nil || l.inner != ".":
		err = fmt.Errorf(`%s: only files in the folders of "user:" and "temp:" can be %s`, id, verb)
	case l.name == ".":
		err = fmt.Errorf("%s: %w", id, errNoName)
	}
	return l, err
}

func replace(dir, name string, data []byte) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }() // it holds nothing unwritten
	if err := root.MkdirAll(path.Dir(name), 0o700); err != nil {
		return err
	}
	draft := filepath.Join(path.Dir(name), "."+rand.Text()+".tmp")
	f, err := root.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	if err = errors.Join(err, f.Sync(), f.Close()); err == nil {
		err = root.Rename(draft, name)
	}
	if err != nil {
		_ = root.Remove(draft) // the first error is the one to tell
	}
	return err
}
