package pack

import (
	"archive/zip"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
)

const (
	indexName = "pack.json"
	// filesName is the folder under which the game's folders lie to each other as they did on disk.
	filesName = "files"
	// largestDeflated keeps a long sound or film readable from any place.
	largestDeflated = 8 << 20
)

// Index says what a pack holds.
type Index struct {
	ID     string // the game's
	Script string // the entry, if the manifest names none
	Home   string // the place of the game's folder
	// Assigns are in the order in which a game makes them. They lack "home" if
	// the program embeds its assets.
	Assigns []Assign
}

// Assign is a name for a place in the pack.
type Assign struct{ Name, Place string }

type versioned struct {
	Version int
	Index
}

// Pack is an open pack.
type Pack struct {
	Index
	source  io.ReaderAt
	archive *zip.Reader
	stored  map[string]*zip.File
}

func open(program io.ReaderAt, stamp []byte) (*Pack, error) {
	size := int64(binary.LittleEndian.Uint64(stamp[sizeAt:]))
	return Open(io.NewSectionReader(program, int64(binary.LittleEndian.Uint64(stamp[offsetAt:])), size), size)
}

// Open reads what a [Writer] wrote.
func Open(source io.ReaderAt, size int64) (*Pack, error) {
	archive, err := zip.NewReader(source, size)
	if err != nil {
		return nil, err
	}
	var index versioned
	data, err := fs.ReadFile(archive, indexName)
	if err == nil {
		err = json.Unmarshal(data, &index)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", indexName, err)
	} else if index.Version != version {
		return nil, fmt.Errorf("the pack is of version %d, and this engine reads version %d", index.Version, version)
	}
	p := &Pack{Index: index.Index, source: source, archive: archive, stored: map[string]*zip.File{}}
	for _, entry := range archive.File {
		if entry.Method == zip.Store {
			p.stored[entry.Name] = entry
		}
	}
	return p, nil
}

// Folder returns the files at a place.
func (p *Pack) Folder(place string) Folder { return Folder{p, path.Join(filesName, place)} }

// Folder is a folder of a pack. Its files that are not compressed are also
// [io.ReaderAt]s.
type Folder struct {
	pack *Pack
	at   string
}

// Reach returns the name in another folder of the file that has a name in f,
// which may climb out of f. It reports whether the other holds that file.
func (f Folder) Reach(name string, other Folder) (string, bool) {
	rest, ok := strings.CutPrefix(path.Join(f.at, name)+"/", other.at+"/")
	return path.Clean(rest), ok && f.pack == other.pack
}

// Open implements [fs.FS].
func (f Folder) Open(name string) (fs.File, error) {
	if !fs.ValidPath(name) {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
	}
	name = path.Join(f.at, name)
	opened, err := f.pack.archive.Open(name)
	if err != nil {
		return nil, err
	}
	info, err := opened.Stat()
	if err != nil || info.IsDir() {
		return opened, err
	}
	whole := &checked{opened, info.Size()}
	if entry := f.pack.stored[name]; entry != nil {
		if offset, err := entry.DataOffset(); err == nil {
			return seekable{whole, io.NewSectionReader(f.pack.source, offset, info.Size())}, nil
		}
	}
	return whole, nil
}

type seekable struct {
	fs.File
	io.ReaderAt
}

// checked compares the checksum with a file's last bytes. Package zip does so only
// in the read after those, which a caller that knows the size never makes.
type checked struct {
	fs.File
	left int64
}

func (c *checked) Read(p []byte) (int, error) {
	n, err := c.File.Read(p)
	if c.left -= int64(n); c.left == 0 && err == nil {
		_, err = io.Copy(io.Discard, c.File)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return 0, fmt.Errorf("the game's program is damaged; copy or download it again (%w)", err)
	}
	return n, err
}

// Writer makes a pack. The same files give the same bytes.
type Writer struct{ archive *zip.Writer }

// NewWriter returns a writer to w. Close it.
func NewWriter(w io.Writer) Writer { return Writer{zip.NewWriter(w)} }

var compressedAlready = []string{".flac", ".jpeg", ".jpg", ".mkv", ".mp3", ".mp4", ".ogg", ".ogv", ".png", ".webm", ".webp", ".zip"}

// File adds a file at a place.
func (w Writer) File(place string, content *io.SectionReader) error {
	header := &zip.FileHeader{Name: path.Join(filesName, place), Method: zip.Deflate}
	if content.Size() > largestDeflated || slices.Contains(compressedAlready, strings.ToLower(path.Ext(place))) {
		header.Method = zip.Store
	}
	entry, err := w.archive.CreateHeader(header)
	if err == nil {
		_, err = io.CopyN(entry, content, content.Size())
	}
	return err
}

// Folder adds a folder, which may stay empty.
func (w Writer) Folder(place string) error {
	_, err := w.archive.Create(path.Join(filesName, place) + "/")
	return err
}

// Close ends the pack with its index.
func (w Writer) Close(index Index) error {
	entry, err := w.archive.Create(indexName)
	if err == nil {
		err = json.NewEncoder(entry).Encode(versioned{version, index})
	}
	if err != nil {
		return err
	}
	return w.archive.Close()
}
