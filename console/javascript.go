package console

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/internal/inside/scriptjsx"
	"github.com/carina-engine/carina/internal/tcl"
	"github.com/carina-engine/carina/scriptjs"
)

// javaScriptStart matches "js" before unbraced code, and what can only be
// JavaScript: a declaration or a call.
var javaScriptStart = regexp.MustCompile(`^(?:(js[ \t\x{3000}]+)[^{\s\x{3000}]|(?:const|let|var|function|class)[ \t]+[\pL_$\[{]|[\pL_][\pL\d_.]*\()`)

// javaScriptLine takes JavaScript to the end of its line, or further while a
// bracket is open, so that it needs no quoting.
func javaScriptLine(text string) (words []string, length int, err error) {
	m := javaScriptStart.FindStringSubmatch(text[:min(len(text), 128)])
	if m == nil {
		return nil, 0, nil
	}
	depth, quote := 0, byte(0)
	for length = len(m[1]); length < len(text); length++ {
		switch c := text[length]; {
		case c == '\n' && quote != '`':
			if quote = 0; depth <= 0 {
				return []string{"js", text[len(m[1]):length]}, length, nil
			}
		case c == '\\':
			length++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"', c == '\'', c == '`':
			quote = c
		case strings.HasPrefix(text[length:], "//"):
			quote = '\n'
		case c == '(', c == '[', c == '{':
			depth++
		case c == ')', c == ']', c == '}':
			depth--
		}
	}
	if depth > 0 || quote == '`' {
		return nil, len(text), fmt.Errorf("a bracket is open in the JavaScript: %w", tcl.ErrIncomplete)
	}
	return []string{"js", text[len(m[1]):]}, len(text), nil
}

// inJavaScript runs work with what scripts print going to the session.
func (s *Session) inJavaScript(work func(*scriptjs.Plugin) error) error {
	a := s.plugin.app
	scripts, err := app.Find[*scriptjs.Plugin](a)
	if err != nil {
		return errors.New("this game has no JavaScript; open a scriptjs.Plugin")
	}
	outer := a.Stdout
	a.Stdout = s.out()
	defer func() { a.Stdout = outer }()
	return work(scripts)
}

func (s *Session) js(args []string) (result string, err error) {
	err = s.inJavaScript(func(scripts *scriptjs.Plugin) (err error) {
		if s.shell == nil {
			s.shell = scriptjsx.NewShell(scripts)
		}
		result, err = s.shell(args[0])
		return err
	})
	return result, err
}
