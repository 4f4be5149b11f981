package textures

import (
	"io"
	"io/fs"
	"time"
)

// cameras has an empty file of every name, so that the asset server keeps and
// unloads the cameras' pictures as it does other images.
type cameras struct{}

func (cameras) Open(name string) (fs.File, error) { return emptyFile(name), nil }

type emptyFile string

func (f emptyFile) Stat() (fs.FileInfo, error) { return f, nil }
func (f emptyFile) Name() string               { return string(f) }
func (emptyFile) Read([]byte) (int, error)     { return 0, io.EOF }
func (emptyFile) Close() error                 { return nil }
func (emptyFile) Size() int64                  { return 0 }
func (emptyFile) Mode() fs.FileMode            { return 0o444 }
func (emptyFile) ModTime() time.Time           { return time.Time{} }
func (emptyFile) IsDir() bool                  { return false }
func (emptyFile) Sys() any                     { return nil }
