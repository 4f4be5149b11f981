// Package glsl puts shader sources together from files that include one another, and turns a driver's
// complaints about the result back into the files and lines that their authors wrote. It needs no GPU.
package glsl

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

const (
	maxFiles = 64      // that one shader includes
	maxLines = 100_000 // of a source with its includes
)

// File is a user's shader file. In it `#include "name"` means a file beside it, and `#include <name>` one
// of the engine's.
type File struct {
	Name     string // for error messages
	Text     string // without its comments, but with all of its lines
	includes map[string]*File
}

// Error is a mistake at a place in a file.
type Error struct {
	File  string
	Line  int
	Cause string
}

func (e *Error) Error() string { return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Cause) }

func fault(file string, line int, format string, args ...any) error {
	return &Error{file, line, fmt.Sprintf(format, args...)}
}

// Opener finds the file that another, known by its key, includes. It returns the new file's key, its name for
// people and its contents.
type Opener func(from, reference string) (key, name string, text []byte, err error)

// Parse reads a file and all that it includes.
func Parse(key, name string, text []byte, open Opener) (*File, error) {
	return parse(key, name, text, open, map[string]*File{})
}

func parse(key, name string, text []byte, open Opener, known map[string]*File) (*File, error) {
	f := &File{Name: name, includes: map[string]*File{}}
	known[key] = f
	var err error
	if f.Text, err = clean(name, text); err != nil {
		return nil, err
	}
	for i, line := range strings.Split(f.Text, "\n") {
		word, rest := directive(line)
		if word == "version" {
			return nil, fault(name, i+1, "leave out #version: every shader is compiled as GLSL 4.10")
		} else if word == "line" {
			return nil, fault(name, i+1, "leave out #line: it would misplace errors")
		} else if word != "include" {
			continue
		}
		reference, own, ok := included(rest)
		switch {
		case !ok:
			return nil, fault(name, i+1, `write #include "file"`)
		case !own:
			continue
		case open == nil:
			return nil, fault(name, i+1, "there is no file %s", reference)
		}
		k, n, data, err := open(key, reference)
		if err != nil {
			return nil, fault(name, i+1, "%v", err)
		}
		if known[k] == nil {
			if len(known) > maxFiles {
				return nil, fault(name, i+1, "more than %d included files", maxFiles)
			}
			if _, err := parse(k, n, data, open, known); err != nil {
				return nil, err
			}
		}
		f.includes[reference] = known[k]
	}
	return f, nil
}

// directive splits a preprocessor line into its first word and the rest.
func directive(line string) (word, rest string) {
	line, ok := strings.CutPrefix(strings.TrimSpace(line), "#")
	if !ok {
		return "", ""
	}
	line = strings.TrimSpace(line)
	rest = strings.TrimLeft(line, "abcdefghijklmnopqrstuvwxyz")
	return line[:len(line)-len(rest)], strings.TrimSpace(rest)
}

func included(s string) (name string, quoted, ok bool) {
	if len(s) < 3 {
		return "", false, false
	}
	ends := s[:1] + s[len(s)-1:]
	return s[1 : len(s)-1], ends == `""`, ends == `""` || ends == "<>"
}

// origin is where a line of a source came from.
type origin struct {
	file string
	line int
	user bool
}

// Source is the text of one stage of a program.
type Source struct {
	text    strings.Builder
	origins []origin
	engine  func(name string) ([]byte, error)
	user    *File
	guards  map[string]int
	within  []string
}

// Assemble expands one of the engine's files after a header. In those files, `#include "user"` stands for the
// user's file, if there is one. A file that is included twice counts once.
func Assemble(header, name string, engine func(name string) ([]byte, error), user *File) (*Source, error) {
	s := &Source{engine: engine, user: user, guards: map[string]int{}}
	for line := range strings.Lines(header) {
		s.add(strings.TrimSuffix(line, "\n"), origin{file: name})
	}
	return s, s.include(nil, name, true, origin{file: name})
}

// Text returns what the driver is to compile.
func (s *Source) Text() string { return s.text.String() }

func (s *Source) add(line string, from origin) {
	s.text.WriteString(line)
	s.text.WriteByte('\n')
	s.origins = append(s.origins, from)
}

// include expands a reference in a user's file, or in one of the engine's if that is nil.
func (s *Source) include(in *File, reference string, quoted bool, at origin) error {
	switch {
	case in != nil && quoted && in.includes[reference] != nil:
		return s.expand(in.includes[reference], true, at)
	case in == nil && reference == "user":
		if s.user == nil {
			return nil
		}
		return s.expand(s.user, true, at)
	}
	text, err := s.engine(reference)
	if err != nil {
		return fault(at.file, at.line, "the engine has no shader file %s", reference)
	}
	f := &File{Name: reference}
	if f.Text, err = clean(reference, text); err != nil {
		return err
	}
	return s.expand(f, false, at)
}

func (s *Source) expand(f *File, user bool, at origin) error {
	key, in := "<"+f.Name, (*File)(nil)
	if user {
		key, in = `"`+f.Name, f
	}
	if slices.Contains(s.within, key) {
		return nil
	}
	if s.guards[key] == 0 {
		s.guards[key] = len(s.guards) + 1
	}
	s.within = append(s.within, key)
	// Only the preprocessor knows whether an earlier copy was in force.
	s.add(fmt.Sprint("#ifndef CARINA_FILE_", s.guards[key]), at)
	s.add(fmt.Sprint("#define CARINA_FILE_", s.guards[key]), at)
	for i, line := range strings.Split(strings.TrimSuffix(f.Text, "\n"), "\n") {
		at = origin{f.Name, i + 1, user}
		if len(s.origins) > maxLines {
			return fault(at.file, at.line, "more than %d lines, with what is included", maxLines)
		}
		if word, rest := directive(line); word == "include" {
			reference, quoted, _ := included(rest)
			if err := s.include(in, reference, quoted, at); err != nil {
				return err
			}
		} else {
			s.add(line, at)
		}
	}
	s.add("#endif", at)
	s.within = s.within[:len(s.within)-1]
	return nil
}

// logLine matches Mesa's "0:12(5): error: x", NVIDIA's "0(12) : error C1008: x", AMD's
// "ERROR: 0:12: error(#143) x" and Apple's and Intel's "ERROR: 0:12: x".
var logLine = regexp.MustCompile(`^(?:(ERROR|WARNING): )?\d+(?::(\d+)(?:\(\d+\))?|\((\d+)\)) ?: ?(?:(?:preprocessor )?(error|warning)(?: C\d+|\(#\d+\))?:? ?)?(.*)$`)

// Explain turns a driver's log into an error that starts with the file and line of the first mistake. Later
// ones are mostly its echoes.
func (s *Source) Explain(log string) error {
	log = strings.ReplaceAll(log, Prefix, "")
	for line := range strings.Lines(log) {
		m := logLine.FindStringSubmatch(strings.TrimSpace(line))
		if m == nil || m[1] == "WARNING" || m[4] == "warning" {
			continue
		}
		n := 0
		if _, err := fmt.Sscanf(m[2]+m[3], "%d", &n); err != nil || n < 1 {
			continue
		}
		at := s.origins[min(n, len(s.origins))-1]
		if s.user != nil && !at.user {
			return fmt.Errorf("%s: it does not fit with the engine's %s:%d: %s", s.user.Name, at.file, at.line, m[5])
		}
		return fault(at.file, at.line, "%s", m[5])
	}
	name := s.origins[0].file
	if s.user != nil {
		name = s.user.Name
	}
	return fmt.Errorf("%s: %s", name, strings.Join(strings.Fields(log), " "))
}
